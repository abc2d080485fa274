//! Shares out the server's lanes.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::limits::{ADDRESS_LANES, FREE_LANES_PER_HELD, SERVER_LANES};

/// Counts the lanes that are open on the server, or from one address.
pub type OpenLanes = Arc<AtomicUsize>;

/// One connection's open lanes. Dropping it frees them.
pub struct LaneShare {
    held: usize,
    of_address: OpenLanes,
    of_server: OpenLanes,
}

impl LaneShare {
    pub(super) fn new(of_address: OpenLanes, of_server: OpenLanes) -> Self {
        Self { held: 0, of_address, of_server }
    }

    /// A connection may hold only a part of what is still free. So as a crowd grows, those who came
    /// first give lanes back with each match that they end, until all have as many.
    pub fn has_room(&self) -> bool {
        let for_address = ADDRESS_LANES.saturating_sub(self.of_address.load(Relaxed));
        let on_server = SERVER_LANES.saturating_sub(self.of_server.load(Relaxed));
        self.held * FREE_LANES_PER_HELD < for_address.min(on_server)
    }

    pub fn hold(&mut self, lanes: usize) {
        if lanes != self.held {
            for open in [&self.of_address, &self.of_server] {
                open.fetch_add(lanes, Relaxed);
                open.fetch_sub(self.held, Relaxed);
            }
            self.held = lanes;
        }
    }
}

impl Drop for LaneShare {
    fn drop(&mut self) {
        self.hold(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::LANES;

    /// Ends a tenth of the matches, as a wave does, and takes all the lanes that there is room for.
    fn refill(share: &mut LaneShare) -> usize {
        share.hold(share.held * 9 / 10);
        while share.held < LANES && share.has_room() {
            share.hold(share.held + 1);
        }
        share.held
    }

    fn school(pupils: usize, server: &OpenLanes) -> Vec<LaneShare> {
        let address = OpenLanes::default();
        (0..pupils).map(|_| LaneShare::new(address.clone(), server.clone())).collect()
    }

    #[test]
    fn a_class_of_sixty_is_refused_no_lane() {
        assert!(school(60, &OpenLanes::default()).iter_mut().all(|it| refill(it) == LANES));
    }

    #[test]
    fn a_whole_school_shares_evenly_and_leaves_room_for_a_stranger() {
        let server = OpenLanes::default();
        let (mut pupils, mut held) = (school(300, &server), Vec::new());
        for _ in 0..40 {
            held = pupils.iter_mut().map(refill).collect();
        }
        assert!(held.iter().all(|lanes| (200..300).contains(lanes)), "{held:?}");
        assert_eq!(refill(&mut school(1, &server)[0]), LANES);
        drop(pupils);
        assert_eq!(server.load(Relaxed), 0);
    }

    #[test]
    fn many_addresses_stay_within_the_bound() {
        let server = OpenLanes::default();
        let mut all: Vec<_> = (0..500).flat_map(|_| school(1, &server)).collect();
        let held: usize = all.iter_mut().map(refill).sum();
        assert_eq!((held, server.load(Relaxed)), (SERVER_LANES, SERVER_LANES));
    }
}
