//! Who meets whom in a round of a tournament.

/// The pairs of one round by the circle method, each with its starter first. Players are numbered
/// from 0, and where they are odd, the number `players` is the house.
pub fn pairs(players: usize, round: usize) -> impl Iterator<Item = [usize; 2]> {
    // One stands still, and the others turn in a circle.
    let circle = players.next_multiple_of(2).max(2) - 1;
    let (cycle, turn) = (round / circle, round % circle);
    (0..players.div_ceil(2)).map(move |step| {
        let a = (turn + step) % circle;
        let b = if step == 0 { circle } else { (turn + circle - step) % circle };
        if (a + b + cycle).is_multiple_of(2) { [a.min(b), a.max(b)] } else { [a.max(b), a.min(b)] }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everybody_plays_each_round_and_all_meet_and_start_equally_often() {
        for players in 1..=13_usize {
            let all = players.next_multiple_of(2);
            let mut starts = vec![vec![0_u32; all]; all];
            for round in 0..60 {
                let mut seen: Vec<_> = pairs(players, round).flatten().collect();
                seen.sort_unstable();
                assert!(seen.into_iter().eq(0..all));
                for [a, b] in pairs(players, round) {
                    starts[a][b] += 1;
                }
                let couples = || (0..all).flat_map(|a| (0..a).map(move |b| (a, b)));
                assert!(couples().all(|(a, b)| starts[a][b].abs_diff(starts[b][a]) <= 1));
                let meetings = || couples().map(|(a, b)| starts[a][b] + starts[b][a]);
                assert!(meetings().max().unwrap() - meetings().min().unwrap() <= 1);
            }
        }
    }
}
