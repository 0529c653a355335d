//! The atlas against naive counts.

use fastrand::Rng;
use web_time::Instant;

use super::graph::{Graph, NONE, dijkstra, reversed};
use crate::search::{Atlas, Budget, Scope, Space, Survey};

/// The graph for an atlas: its rows end with `2 * cost + won`.
fn with_won_nodes(mut graph: Graph) -> Space {
    graph.edges.iter_mut().flatten().for_each(|(to, cost)| *cost = 2 * *cost + u64::from(is_won(*to)));
    graph.signals.fill(NONE);
    let uniform_cost = graph.uniform_cost.take();
    Space { uniform_cost, ..graph.space() }
}

fn is_won(node: usize) -> bool {
    node % 23 == 22
}

/// How many walks of at most `moves` moves from the start end in a win and cost `cost`.
fn count_walks(edges: &[Vec<(usize, u64)>], from_start: &[Option<u64>], cost: u64, moves: usize) -> u128 {
    let (mut ways, mut total) = (vec![0u128; edges.len()], 0u128);
    ways[0] = 1;
    for _ in 0..moves {
        let mut next = vec![0u128; edges.len()];
        for (from, to, step) in
            (0..edges.len()).flat_map(|from| edges[from].iter().map(move |e| (from, e.0, e.1)))
        {
            if from_start[from].map(|paid| paid + step) == from_start[to] {
                next[to] = next[to].saturating_add(ways[from]);
            }
        }
        let wins = (0..edges.len()).filter(|node| is_won(*node) && from_start[*node] == Some(cost));
        (total, ways) = (wins.fold(total, |total, node| total.saturating_add(next[node])), next);
    }
    total
}

fn check_atlas(seed: u64, nodes: usize) {
    let graph = Graph::random(&mut Rng::with_seed(seed), nodes);
    let (start, mut edges) = (graph.state(0), graph.edges.clone());
    let whole = dijkstra(&edges, [(0, 0)].into_iter()).iter().flatten().count() as u64;
    (0..nodes).filter(|node| is_won(*node)).for_each(|node| edges[node].clear());
    let from_start = dijkstra(&edges, [(0, 0)].into_iter());
    let to_win = dijkstra(&reversed(&edges), (0..nodes).filter(|node| is_won(*node)).map(|node| (node, 0)));
    let (space, budget) = (with_won_nodes(graph), Budget::new(if nodes > 1000 { 3 } else { 1 }, usize::MAX));
    let [shortest, to_goal, past_goal] = [Scope::Shortest, Scope::ToGoal, Scope::PastGoal].map(|scope| {
        let (start, budget, started) = (&start, &budget, Instant::now());
        Atlas::survey(Survey {
            space: &space,
            start,
            start_is_won: false,
            scope,
            max_states: u64::MAX,
            budget,
            started,
        })
        .unwrap()
    });
    let reached = || (0..nodes).filter(|node| from_start[*node].is_some());
    assert_eq!((past_goal.nodes(), to_goal.nodes()), (whole, reached().count() as u64), "seed {seed}");
    assert_eq!(to_goal.depths().iter().sum::<u64>(), to_goal.nodes());
    assert_eq!(to_goal.dead_ends(), reached().filter(|node| to_win[*node].is_none()).count() as u64);
    assert_eq!(to_goal.hardest().map(|hardest| hardest.0), reached().filter_map(|node| to_win[node]).max());
    for atlas in [&shortest, &past_goal] {
        assert_eq!((atlas.least_cost(), &atlas.shortest_solutions), (to_win[0], &to_goal.shortest_solutions));
    }
    if let Some(cost) = to_win[0].filter(|_| nodes <= 100) {
        let [some, more] = [nodes, 3 * nodes].map(|moves| count_walks(&edges, &from_start, cost, moves));
        let expected = if some == more && more < u128::MAX { some.to_string() } else { "infinite".into() };
        assert_eq!(to_goal.shortest_solutions.to_string(), expected, "seed {seed}");
        let listed: Vec<_> = shortest.solutions().take(20).collect();
        assert_eq!(listed.len() as u128, if some == more { some.min(20) } else { 20 }, "seed {seed}");
        assert!((0..listed.len()).all(|index| !listed[..index].contains(&listed[index])), "seed {seed}");
        assert!(listed.iter().all(|hops| hops.iter().map(|hop| hop.cost).sum::<u64>() == cost));
    }
}

#[test]
fn an_atlas_agrees_with_naive_counts() {
    (0..600).for_each(|seed| check_atlas(seed, 20 + seed as usize % 80));
    (0..8).for_each(|seed| check_atlas(seed, 30_000));
}
