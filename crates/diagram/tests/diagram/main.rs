mod routes;
mod scenes;

use canvas_diagram::{Link, Plan, Point, Rect, Route, Size, tidy};

const BOX: Size = Size { width: 240, height: 80 };

fn link(from: usize, to: usize) -> Link {
    Link { from: Some(from), to, label: Size { width: 110, height: 42 } }
}

fn boxes(corners: &[(i32, i32)]) -> Vec<Rect> {
    corners.iter().map(|&(x, y)| Rect::new(Point::new(x, y), BOX)).collect()
}

/// A tidied machine in which every state can be reached, with loops, parallel arrows and arrows from outside.
fn generated(seed: u64, states: usize, arrows: usize) -> Plan {
    let mut state = seed;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let arrow = |index: usize| {
        let (from, to) =
            if index + 1 < states { (below(index + 1), index + 1) } else { (below(states), below(states)) };
        let label = Size { width: 60 + below(120) as i32, height: 26 + 16 * below(2) as i32 };
        Link { from: Some(from).filter(|_| index < states || below(20) > 0), to, label }
    };
    let links: Vec<_> = (0..arrows).map(arrow).collect();
    let corners = tidy(&vec![BOX; states], &links, Some(0));
    Plan { boxes: corners.into_iter().map(|corner| Rect::new(corner, BOX)).collect(), links }
}

fn on_border(rect: Rect, point: Point) -> bool {
    rect.contains(point) && !rect.grown(-1).contains(point)
}

/// Everything that a drawing promises.
#[track_caller]
fn assert_readable(Plan { boxes, links }: &Plan, routes: &[Route]) {
    assert_eq!(routes.len(), links.len());
    for (index, (link, route)) in links.iter().zip(routes).enumerate() {
        let [start, .., tip] = route.points[..] else { panic!("arrow {index} has no line") };
        assert!(
            link.from.map_or(route.label.contains(start), |from| on_border(boxes[from], start)),
            "start of {index}"
        );
        assert!(on_border(boxes[link.to], tip), "tip of {index}");
        for segment in route.segments() {
            assert!((segment.size().width == 0) != (segment.size().height == 0), "arrow {index} slants");
            assert!(!boxes.iter().any(|rect| rect.overlaps(segment)), "arrow {index} crosses a box");
        }
        assert_eq!(route.label.size(), link.label);
        assert!(route.segments().any(|segment| segment.contains(route.label.centre())), "label {index} is adrift");
        let mut others = boxes.iter().chain(routes[..index].iter().map(|other| &other.label));
        assert!(!others.any(|other| other.overlaps(route.label)), "label {index} covers something");
    }
}
