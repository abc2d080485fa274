//! Bands, which tell the differences that are real from those that may be luck.

/// Nobody gets a band on fewer matches than this.
pub const FEWEST_MATCHES: u64 = 30;

/// The band of each player, from 1, given the players best first.
///
/// A band holds those whom luck cannot part from its best, and the next starts at the first who is
/// clearly behind that best. A player who cannot be judged gets no band, and changes no other's.
pub fn bands<T>(
    best_first: &[T],
    can_be_judged: impl Fn(&T) -> bool,
    is_clearly_ahead: impl Fn(&T, &T) -> bool,
) -> Vec<Option<usize>> {
    let (mut best, mut band) = (None, 0);
    let mut place = |player| {
        if best.is_none_or(|best| is_clearly_ahead(best, player)) {
            (best, band) = (Some(player), band + 1);
        }
        band
    };
    best_first.iter().map(|player| can_be_judged(player).then(|| place(player))).collect()
}
