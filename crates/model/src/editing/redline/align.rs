//! Lining up the items of an old list with those of a new one.

use std::collections::{HashMap, HashSet, VecDeque};

use serde::Serialize;

use super::Pair;

/// Items with the same key are counterparts. `None` has none.
pub(crate) type KeyOf<'a, T> = &'a dyn Fn(&T) -> Option<String>;

/// The key under which only equal items are counterparts.
pub(super) fn written<T: Serialize>(value: &T) -> Option<String> {
    serde_json::to_string(value).ok()
}

/// The places of counterparts, and whether they moved, in the new order. A removed item stands where it stood. Each
/// of `keys` pairs what the ones before it left over, and as few items as possible count as moved.
pub(crate) fn align<T>(before: &[T], after: &[T], keys: &[KeyOf<T>]) -> Vec<(Pair<usize>, bool)> {
    let mut origins = vec![None; after.len()];
    let mut kept = vec![false; before.len()];
    for key_of in keys {
        let mut free = HashMap::<_, VecDeque<_>>::new();
        for (old, item) in before.iter().enumerate().filter(|(old, _)| !kept[*old]) {
            free.entry(key_of(item)).or_default().push_back(old);
        }
        free.remove(&None);
        for (origin, item) in origins.iter_mut().zip(after).filter(|(origin, _)| origin.is_none()) {
            *origin = free.get_mut(&key_of(item)).and_then(VecDeque::pop_front).inspect(|&old| kept[old] = true);
        }
    }

    let staying = longest_increasing(origins.iter().flatten().copied());
    let mut stays = origins.iter().flatten().filter(|old| staying.contains(old)).peekable();
    let mut removed = (0..before.len()).filter(|&old| !kept[old]).peekable();
    let gone = |old| (Pair { before: Some(old), after: None }, false);
    let mut rows = Vec::new();
    for (new, &origin) in origins.iter().enumerate() {
        while let Some(old) = removed.next_if(|old| stays.peek().is_none_or(|&next| old < next)) {
            rows.push(gone(old));
        }
        let moved = origin.is_some() && stays.next_if(|&&next| Some(next) == origin).is_none();
        rows.push((Pair { before: origin, after: Some(new) }, moved));
    }
    rows.extend(removed.map(gone));
    rows
}

/// Counterparts, for lists whose order has no meaning.
pub(super) fn pairs<T: Clone>(before: &[T], after: &[T], keys: &[KeyOf<T>]) -> Vec<Pair<T>> {
    align(before, after, keys).into_iter().map(|(places, _)| places.pick(before, after)).collect()
}

/// The longest increasing subsequence of `numbers`, which are all different.
pub(crate) fn longest_increasing(numbers: impl Iterator<Item = usize>) -> HashSet<usize> {
    // `ends[n]` is the lowest number that ends a subsequence of length n + 1.
    let mut ends = Vec::new();
    let mut previous = HashMap::new();
    for number in numbers {
        let length = ends.partition_point(|&end| end < number);
        previous.extend(ends[..length].last().map(|&end| (number, end)));
        match ends.get_mut(length) {
            Some(end) => *end = number,
            None => ends.push(number),
        }
    }
    std::iter::successors(ends.last().copied(), |number| previous.get(number).copied()).collect()
}
