//! Clocks, forfeits and secrecy, in virtual time.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::*;
use crate::engine::{GameId, HouseBot, Learner, Loaded, Start, View, Who, liar, pig};
use crate::player::{Kind, Name, Players};
use crate::tools::trial::learner_wins;

const ROLL: Action = Action(pig::Move::Roll as u8);

struct Rig {
    room: Match,
    now: Instant,
    rng: StdRng,
}

impl Rig {
    fn new(game: GameId, players: [MatchPlayer; 2], dice: &[u32]) -> Self {
        Self::with(game, players, dice, None)
    }

    fn with(
        game: GameId,
        players: [MatchPlayer; 2],
        dice: &[u32],
        learner: Option<SharedLearner>,
    ) -> Self {
        let Start::Duel(start) = game.start() else { unreachable!() };
        let dice = Dice::Loaded(Loaded::new(dice.to_vec()));
        let room = Match::new(Setup {
            start,
            players,
            stakes: Stakes::Rated,
            timing: Timing::Usual,
            dice,
            learner,
        });
        let mut rig = Self { room, now: Instant::now(), rng: StdRng::seed_from_u64(0) };
        rig.room.start(&mut Context {
            now: rig.now,
            rng: &mut rig.rng,
            new_id: MatchId::fresh,
            storage_is_up: true,
        });
        rig
    }

    fn act(&mut self, seat: SeatId, action: Move) -> Result<(), RoomError> {
        self.room.act(
            seat,
            action,
            &mut Context {
                now: self.now,
                rng: &mut self.rng,
                new_id: MatchId::fresh,
                storage_is_up: true,
            },
        )
    }

    fn wait(&mut self, milliseconds: u64) {
        self.now += Duration::from_millis(milliseconds);
        self.room.tick(&mut Context {
            now: self.now,
            rng: &mut self.rng,
            new_id: MatchId::fresh,
            storage_is_up: true,
        });
    }

    fn told(&self, seat: SeatId) -> Vec<&MatchNote> {
        let notes = self.room.outputs.iter().filter_map(|output| match output {
            Output::Tell(audience, Note::Match(note)) if *audience == Audience::Seat(seat) => {
                Some(note)
            }
            _ => None,
        });
        notes.collect()
    }

    /// Each note, and each event by itself.
    fn told_before_a_showdown(&self, seat: SeatId) -> Vec<String> {
        let told = self.told(seat).into_iter().flat_map(|note| match note {
            MatchNote::Events(_, events) => events.iter().map(|it| format!("{it:?}")).collect(),
            other => vec![format!("{other:?}")],
        });
        told.take_while(|it| !it.contains("Shows")).collect()
    }

    fn records(&self) -> Option<[Record; 2]> {
        let record = |result| {
            if let SideResult::Player(played) = result { played.record } else { Record::default() }
        };
        self.room.outputs.iter().find_map(|it| {
            if let Output::StoreMatch(it) = it { it.results.map(|it| it.map(record)) } else { None }
        })
    }
}

fn clients(kind: Kind, may_be_excused: bool) -> [MatchPlayer; 2] {
    let mut players = Players::default();
    [0, 1].map(|seat| {
        let name = Name::stored(["a", "b"][seat]);
        let player = Some(players.insert(name.clone()));
        MatchPlayer {
            name,
            rating: None,
            role: Role::Client { seat, player, kind, may_be_excused },
        }
    })
}

#[test]
fn a_bot_has_ten_seconds_a_match_and_a_free_quarter_for_each_answer() {
    let mut rig = Rig::new(GameId::Pig, clients(Kind::Bot, false), &[2; 60]);
    for milliseconds in [[250; 40].as_slice(), &[5250, 5249]].concat() {
        rig.wait(milliseconds);
        rig.act(0, Move::Act(ROLL)).unwrap();
    }
    rig.now += Duration::from_millis(251);
    assert_eq!(rig.act(0, Move::Act(pig::Pig::pack(pig::Move::Hold))), Err(RoomError::NoQuestion));
    assert!(
        rig.told(1).iter().any(|it| matches!(it, MatchNote::Forfeit(Who::Them, Forfeit::Time)))
    );
    assert_eq!(rig.records().unwrap().map(|it| it.wins), [0, 1]);
}

#[test]
fn a_person_has_thirty_seconds_a_question_and_a_reserve_and_is_warned() {
    let mut rig = Rig::new(GameId::Pig, clients(Kind::Human, false), &[2; 9]);
    for reserve in [120, 70] {
        rig.wait(29_999);
        rig.act(0, Move::Act(ROLL)).unwrap();
        rig.wait(30_000);
        assert!(matches!(rig.told(0).last(), Some(MatchNote::TimeWarning(it)) if *it == reserve));
        rig.wait(50_000);
        rig.act(0, Move::Act(ROLL)).unwrap();
    }
    rig.wait(30_000);
    rig.wait(10_000);
    assert!(matches!(rig.told(0).last(), Some(MatchNote::TimeWarning(10))));
    rig.wait(10_000);
    assert!(rig.records().is_some() && rig.room.poll_timeout().is_none());
}

#[test]
fn a_forfeit_is_judged_only_for_the_one_who_walks_away() {
    for (how, may_be_excused, judged) in
        [(Move::Leave, true, 1), (Move::HangUp, false, 1), (Move::HangUp, true, 0)]
    {
        let mut rig = Rig::new(GameId::Pig, clients(Kind::Bot, may_be_excused), &[2]);
        rig.act(1, how).unwrap();
        rig.act(0, Move::Leave).unwrap();
        let [stays, goes] = rig.records().unwrap();
        assert_eq!((stays.wins, stays.judged, goes.judged), (1, 0, judged));
        assert!((0.45..0.5).contains(&goes.total_cost));
    }
    let mut rig = Rig::new(GameId::Pig, clients(Kind::Bot, false), &[2]);
    rig.act(0, Move::Abort).unwrap();
    rig.act(1, Move::HangUp).unwrap();
    assert!(rig.records().is_none());
}

const LIAR: Position = Position::Liar(liar::Liar::START);

/// Stands before a learner until the first showdown, so that it learns nothing more. Its find is
/// all that it was given, and each move that `@shark` would not have made.
struct Spy {
    learner: SharedLearner,
    log: String,
    is_shown: bool,
}

impl Spy {
    fn on(learner: &SharedLearner) -> SharedLearner {
        let spy = SharedLearner::new(LIAR).unwrap();
        *spy.lock() =
            Box::new(Self { learner: learner.clone(), log: String::new(), is_shown: false });
        spy
    }
}

impl Learner<Position> for Spy {
    fn twin(&self) -> Box<dyn Learner<Position>> {
        self.learner.lock().twin()
    }

    fn see(&mut self, event: DuelEvent, side: Side) {
        self.is_shown |= format!("{event:?}").contains("Shows");
        if !self.is_shown {
            self.log += &format!("{event:?}");
            self.learner.lock().see(event, side);
        }
    }

    fn choose(&mut self, view: View, rng: &mut dyn Rng) -> Action {
        let (View::Liar(own), false) = (view, self.is_shown) else {
            return view.house_move(HouseBot::Shark, rng);
        };
        let action = self.learner.lock().choose(view, rng);
        let is_learnt = !liar::house::SHARK.moves(own).map(liar::Liar::pack).contains(&action);
        self.log += &format!("{view:?} {}", if is_learnt { "learnt" } else { "" });
        action
    }

    fn find(&self) -> Option<String> {
        Some(self.log.clone())
    }
}

fn learnt_sleuth() -> SharedLearner {
    let learner = SharedLearner::new(LIAR).unwrap();
    let regular = &mut |view: View, rng: &mut dyn Rng| view.house_move(HouseBot::Regular, rng);
    learner_wins(LIAR, &mut **learner.lock(), regular, 40, 1);
    learner
}

/// In two worlds one side has other dice and makes the same bids. Until a call, the other side is
/// told the same, and a house bot there does the same. So does a `@sleuth` that has learnt.
#[test]
fn nothing_that_a_side_is_given_depends_on_dice_that_it_may_not_see() {
    let (mut rng, mut compared) = (StdRng::seed_from_u64(4), 0);
    let (sleuths, mut learnt) = ([learnt_sleuth(), learnt_sleuth()], 0);
    let bots = [HouseBot::ALL.as_slice(), &[HouseBot::Sleuth]].concat();
    for trial in 0..500 {
        let (varied, mut players) = (trial % 2, clients(Kind::Bot, false));
        let bot = bots.get(trial / 2 % 5);
        if let Some(bot) = bot {
            players[1 - varied] = MatchPlayer::house(*bot, GameId::Liar);
        }
        let dice = [0; 20].map(|_| rng.random_range(1..=6));
        let mut other = dice;
        other[5 * varied..][..5].fill_with(|| rng.random_range(1..=6));
        other[10..].fill_with(|| rng.random_range(1..=6));
        let mut worlds = [(dice, &sleuths[0]), (other, &sleuths[1])].map(|(dice, sleuth)| {
            let spy = (bot == Some(&HouseBot::Sleuth)).then(|| Spy::on(sleuth));
            Rig::with(GameId::Liar, players.clone(), &dice, spy)
        });
        loop {
            let [a, b] = worlds.each_ref().map(|world| {
                // A house bot is told nothing, so its moves are read from what the other side saw.
                let blind = world.told_before_a_showdown(1 - varied);
                let seen = world.told_before_a_showdown(varied);
                let moves: Vec<_> =
                    seen.iter().filter_map(|it| it.split_once("hands")).map(|it| it.0).collect();
                let spied = world.room.setup.learner.as_ref().and_then(|it| it.lock().find());
                format!("{blind:?} {moves:?} {spied:?}")
            });
            assert_eq!(a, b);
            compared += 1;
            learnt += usize::from(a.contains("learnt"));
            let Turn::Ask(side) = worlds[0].room.position.turn() else { unreachable!() };
            let View::Liar(view) = worlds[0].room.position.view(side) else { unreachable!() };
            let raises: Vec<_> = view.raises().take(4).collect();
            let Some(bid) = raises.choose(&mut rng).filter(|_| !a.contains("Calls")) else {
                break;
            };
            for world in &mut worlds {
                let action = liar::Liar::pack(liar::Move::Bid(*bid));
                world.act(side as usize, Move::Act(action)).unwrap();
            }
        }
    }
    assert!(compared > 2500 && learnt > 50, "{compared} {learnt}");
}
