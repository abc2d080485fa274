//! Carries out a conversation's effects. What needs no room is agreed to or refused at random.

use dicehall::internals::play::room::RoomError;
use dicehall::internals::player::{LoginOutcome, Name};
use dicehall::internals::protocol::conversation::{Effect, Response};
use dicehall::internals::protocol::{Code, Message, Refusal};
use rand::RngExt;

use super::World;

impl World {
    pub(super) fn carry_out(&mut self, id: usize, effect: Effect) {
        let response = self.respond(id, effect);
        self.clients[id].conversation.resume(response);
    }

    fn respond(&mut self, id: usize, effect: Effect) -> Result<Response, Refusal> {
        Ok(match effect {
            Effect::Login(login) => self.log_in(id, login.name, LoginOutcome::New)?,
            Effect::SwitchKind => {
                let (_, name, _) = self.clients[id].login.clone().expect("it has a name");
                self.log_in(id, name, LoginOutcome::Returning)?
            }
            Effect::Host(terms) => Response::Hosted(self.host(id, terms)?, None),
            Effect::Join(_) => Response::Joined(self.join(id)?),
            Effect::Start => {
                let room = self.clients[id].hosted.ok_or(RoomError::NotTheHost)?;
                self.change_table(room, |table, context| table.start(context))?;
                Response::Say(Message::Started)
            }
            Effect::Stop => {
                let room = self.clients[id].hosted.ok_or(RoomError::NotTheHost)?;
                self.change_table(room, |table, _| table.stop())?;
                Response::Say(Message::Stopped)
            }
            Effect::StopHosting => {
                self.stop_hosting(id);
                Response::Say(Message::Left)
            }
            Effect::Match(request) => self.enter_match(id, request).map(|()| Response::Moved)?,
            Effect::LeaveSeat(how) => Response::LeftSeat(self.leave_seat(id, how)),
            Effect::Move(action) => self.act(id, action).map(|()| Response::Moved)?,
            _ => self.verdict().map(|()| Response::Say(Message::Pong))?,
        })
    }

    fn log_in(&mut self, id: usize, name: Name, how: LoginOutcome) -> Result<Response, Refusal> {
        self.verdict()?;
        let player = self.players.find(&name).unwrap_or_else(|| self.players.insert(name.clone()));
        self.clients[id].login = Some((player, name.clone(), self.clients[id].profile().kind()));
        Ok(Response::LoggedIn(name, how))
    }

    fn verdict(&mut self) -> Result<(), Refusal> {
        let codes = [Code::NameLocked, Code::WrongSecret, Code::NameInUse, Code::Limit];
        codes.get(self.rng.random_range(0..20)).map_or(Ok(()), |code| Err(code.because("No.")))
    }
}
