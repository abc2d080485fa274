//! A kept match, cut into what a watcher sees at one time.

use super::KeptMatch;
use crate::engine::DuelEvent;
use crate::player::Name;

#[derive(Clone, Debug)]
pub enum Scene {
    /// There is no match to show.
    Nothing,
    Start(KeptMatch<Name>),
    /// The strings are the two sides' names.
    Events([String; 2], Vec<DuelEvent>),
    End(KeptMatch<Name>),
}

impl KeptMatch<Name> {
    /// Each with its [pause](crate::engine::DuelWords::pause). An event that only flashes by joins the next.
    pub fn scenes(&self) -> Vec<(Scene, f64)> {
        let events = self.events(None);
        let middle = events.split_inclusive(|it| it.pause() > 1.0).map(|events| {
            let pause = events[events.len() - 1].pause();
            (Scene::Events(self.distinct_names(), events.to_vec()), pause)
        });
        let [start, end] = [(Scene::Start(self.clone()), 2.0), (Scene::End(self.clone()), 4.0)];
        [start].into_iter().chain(middle).chain([end]).collect()
    }
}
