//! Rooms: where clients take seats and play together.
//!
//! A room is a pure state machine. It is given moves and the time, and gives back what to tell
//! whom, what to store, and when to call again. It knows nothing of voices or of replies.

mod contract;
mod duel;
mod listing;
mod match_note;
mod match_tally;
mod note;
mod queue;
mod standings;
mod table;

pub use contract::{Audience, Context, Move, Output, Room, RoomError, SeatId, SeatedPlayer};
pub use duel::{
    Dice, Match, MatchPlayer, MatchResult, Role, Setup, SharedLearner, SideResult, SideStats,
    Stakes, Timing,
};
pub use listing::{Listing, Phase, Terms};
pub use match_note::{Introduction, MatchNote, RatingChange, Reach};
pub use match_tally::MatchTally;
pub use note::{NameList, News, Note};
pub use queue::{Delivery, NoteQueue};
pub use standings::{Standing, Standings};
pub use table::{Answers, Delay, SeatStatus, Table, TableView};
