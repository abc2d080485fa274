//! A match as the pages show it, live or kept: a row of frames, each up for a moment.

use serde::Serialize;

use crate::engine::{Criticism, Duel, DuelEvent, Forfeit, Position, Side, Turn, Viewer};
use crate::play::replay::{KeptMatch, Step};
use crate::player::Name;

#[derive(Debug, Default, Serialize)]
pub struct Frame {
    caption: String,
    /// See [`DuelWords::pause`](crate::engine::DuelWords::pause).
    pause: f64,
    /// The duel's drawing is given this. A frame without one leaves the drawing as it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<DuelEvent>,
    /// The starter's chance to win, in a kept match of a duel with a judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    chance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mistake: Option<Mistake>,
    /// The match turned from here, in this way.
    #[serde(skip_serializing_if = "Option::is_none")]
    turning_point: Option<String>,
    /// In a match as one side played it, that side is asked for a move after this frame.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_asked: bool,
    /// A player sees it until they choose to go on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_a_climax: bool,
}

#[derive(Debug, Serialize)]
struct Mistake {
    side: Side,
    cost: f64,
}

impl Frame {
    pub fn start(viewer: Viewer<'_>) -> Self {
        let verb = if viewer.is(Side::First) { "start" } else { "starts" };
        Self::saying(format!("{} {verb}.", viewer.name(Side::First)))
    }

    pub fn of(event: DuelEvent, viewer: Viewer<'_>) -> Self {
        let (pause, is_a_climax) = (event.pause(), event.is_a_climax());
        Self { pause, is_a_climax, event: Some(event), ..Self::saying(event.sentence(viewer)) }
    }

    pub fn forfeit(loser: &str, why: Forfeit) -> Self {
        Self::saying(format!("{loser} {}.", why.deed()))
    }

    fn saying(caption: String) -> Self {
        Self { caption, pause: 1.5, ..Self::default() }
    }
}

/// As the play page would have shown it to this side.
pub fn as_played(kept: &KeptMatch<Name>, side: Side) -> Vec<Frame> {
    let viewer = Viewer::player(side, kept.player(side.other()).name());
    let mut frames = vec![Frame::start(viewer)];
    for Step { events, after, .. } in kept.steps() {
        frames.extend(events.into_iter().map(|it| Frame::of(Position::seen_by(it, side), viewer)));
        if after.turn() == Turn::Ask(side)
            && let Some(last) = frames.last_mut()
        {
            last.is_asked = true;
        }
    }
    let end = if kept.winner == side { "You won." } else { "You lost." };
    frames.push(Frame::saying(end.to_owned()));
    frames
}

/// Shows both sides' dice, and has a frame for each mistake.
pub fn of_kept_match(kept: &KeptMatch<Name>) -> Vec<Frame> {
    // The marks keep a name that is written from right to left from moving the words around it.
    let isolate =
        |name: String| if name.is_ascii() { name } else { format!("\u{2068}{name}\u{2069}") };
    let [first, second] = &kept.distinct_names().map(isolate);
    let viewer = Viewer { side: None, names: [first, second] };
    let mut chance = kept.game.first_position().and_then(|start| start.chance(Side::First));
    let mut frames = vec![Frame { chance, ..Frame::start(viewer) }];
    for Step { choice, events, after } in kept.steps() {
        chance = after.chance(Side::First);
        frames.extend(choice.and_then(|(side, view, action)| {
            let Criticism { cost, words } = view.criticise(action)?;
            let mistake = Some(Mistake { side, cost });
            let caption = format!("{} {words}", viewer.name(side));
            Some(Frame { chance, mistake, ..Frame::saying(caption) })
        }));
        frames.extend(events.into_iter().map(|it| Frame { chance, ..Frame::of(it, viewer) }));
    }
    if let Some(turning) = DuelEvent::turning_point(&kept.events(None), viewer)
        && let Some(frame) = frames.iter_mut().filter(|frame| frame.event.is_some()).nth(turning.at)
    {
        frame.turning_point = Some(turning.words);
    }
    let forfeit = kept.forfeit.map(|why| Frame::forfeit(viewer.name(kept.winner.other()), why));
    frames.extend(forfeit.map(|frame| Frame { chance, ..frame }));
    let chance = chance.map(|_| f64::from(kept.winner == Side::First));
    frames.push(Frame { chance, ..Frame::saying(kept.ending(viewer.name(kept.winner))) });
    frames
}
