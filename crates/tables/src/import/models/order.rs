//! The order in which the parts of a model can be worked out.

/// Each index of `needs` after all that it needs, or else one that rests on a circle.
pub fn sorted(needs: &[Vec<usize>]) -> Result<Vec<usize>, usize> {
    let mut is_done = vec![false; needs.len()];
    let mut order = Vec::new();
    while let Some(first) = is_done.iter().position(|is_done| !is_done) {
        let before = order.len();
        for at in first..needs.len() {
            if !is_done[at] && needs[at].iter().all(|&need| is_done[need]) {
                is_done[at] = true;
                order.push(at);
            }
        }
        if order.len() == before {
            return Err(first);
        }
    }
    Ok(order)
}
