//! The server of an arena: a hall with a loopback port for each program, and no other way in.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;

use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::listener::Listener;
use super::proxy::Balancers;
use super::{RunError, StartError, keep_open, open_store};
use crate::engine::{HouseBot, Position};
use crate::hall::{ConnectionKind, Hall, LiveArena, Session, Settings};
use crate::limits::{ARENA_BOTS, ARENA_CONNECTIONS, Limits};
use crate::net::connection;
use crate::play::arena::{Arena, Entrant};
use crate::player::{Kind, Name, Secret, spelling};
use crate::protocol::command::Credentials;
use crate::protocol::conversation::Conversation;

pub enum Entry {
    House(HouseBot),
    /// With the name that it is to have, if that is free.
    Program(Name),
}

/// Where one program comes in.
#[derive(Clone)]
pub struct Door {
    pub port: u16,
    pub entrant: Arc<Entrant>,
}

pub struct ArenaServer {
    pub arena: Arc<LiveArena>,
    /// Each entrant has a door at its number, except the house's bots.
    pub doors: Vec<Option<Door>>,
    hall: Arc<Hall>,
    stop: CancellationToken,
    open_hall: JoinHandle<Result<(), RunError>>,
}

impl ArenaServer {
    pub async fn open(
        db: &str,
        start: Position,
        entries: &[Entry],
        matches: u64,
    ) -> Result<Self, StartError> {
        let (store, loaded) = open_store(db).await?;
        let limits =
            Limits { max_per_address: ARENA_CONNECTIONS, max_new_names: 0, ..Limits::default() };
        let is_shared = store.is_shared();
        let settings = Settings { limits, is_shared, ..Settings::default() };
        let (hall, stop) = (Hall::new(loaded, settings), CancellationToken::new());
        let open_hall = tokio::spawn(keep_open(hall.clone(), store, stop.clone()));
        let house =
            entries.iter().map(|it| if let Entry::House(bot) = it { Some(*bot) } else { None });
        let arena = LiveArena::open(&hall, start, Arena::new(house, matches));
        let (mut doors, mut taken) = (Vec::new(), BTreeSet::new());
        for (number, entry) in entries.iter().enumerate() {
            let Entry::Program(wanted) = entry else {
                doors.push(None);
                continue;
            };
            let (session, name, pass) =
                hold_name(&hall, number, wanted, &mut taken).await.ok_or_else(|| {
                    StartError(format!("{db} lets no name like {wanted} in; leave out --db"))
                })?;
            let entrant =
                Arc::new(Entrant { number, name, pass, start, visits: Default::default() });
            let listener = Listener::bind((Ipv4Addr::LOCALHOST, 0).into(), "fewer bots")?;
            doors.push(Some(Door { port: listener.address.port(), entrant: entrant.clone() }));
            tokio::spawn(stop.clone().run_until_cancelled_owned(serve(listener, session, entrant)));
        }
        Ok(Self { arena, doors, hall, stop, open_hall })
    }

    /// They get no result, and no more begin.
    pub fn end_matches(&self) {
        self.hall.close();
    }

    /// Syncs the database.
    pub async fn close(self) -> Result<(), RunError> {
        self.stop.cancel();
        self.open_hall.await?
    }
}

/// Each program counts as an address of its own, so that it can use up only its own connections.
fn address_of(number: usize) -> IpAddr {
    Ipv4Addr::from_bits(Ipv4Addr::LOCALHOST.to_bits() + number as u32).into()
}

/// Takes the first free name like `wanted`. The pass lets connections in for as long as the session lasts.
async fn hold_name(
    hall: &Arc<Hall>,
    number: usize,
    wanted: &Name,
    taken: &mut BTreeSet<Name>,
) -> Option<(Session, Name, Secret)> {
    let slot = hall.connections.admit(address_of(number), ConnectionKind::Game).ok()?;
    let mut session = Session::new(hall.clone(), slot);
    let others = (2..2 * ARENA_BOTS).map(|it| spelling::numbered(wanted, it));
    for name in std::iter::once(wanted.clone()).chain(others).filter(|it| taken.insert(it.clone()))
    {
        if let Ok((name, _)) = session.log_in(&Credentials::new(name, None), Kind::Bot).await {
            let pass = session.identity.new_pass().ok()?;
            return Some((session, name, pass));
        }
    }
    None
}

async fn serve(listener: Listener, session: Session, entrant: Arc<Entrant>) {
    let (hall, address) = (&session.hall, address_of(entrant.number));
    let open = |stream, _| {
        if let Ok(slot) = hall.connections.admit(address, ConnectionKind::Game) {
            connection::spawn(
                stream,
                hall,
                slot,
                address,
                Conversation::of_entrant(entrant.clone()),
            );
        }
    };
    listener.serve(Balancers::new(hall.clone(), Vec::new()), open).await;
}
