//! Carries out a conversation's effects. What needs no room is agreed to or refused at random.

use dicehall::internals::play::room::RoomError;
use dicehall::internals::player::{LoginOutcome, Name};
use dicehall::internals::protocol::conversation::{Call, Context, Effect, Input, Reply};
use dicehall::internals::protocol::{Code, Message, Refusal};
use rand::RngExt;

use super::World;

impl World {
    /// Gives a client's conversation an input, and carries out any effect.
    pub(super) fn handle(&mut self, id: usize, input: Input) {
        let storage_is_up = self.rng.random_ratio(31, 32);
        let context = &mut Context { rng: &mut self.rng, storage_is_up };
        if let Some(effect) = self.clients[id].conversation.handle(input, context) {
            self.carry_out(id, effect);
        }
    }

    fn carry_out(&mut self, id: usize, effect: Effect) {
        let reply = match effect {
            Effect::Call(call) => Reply::Call(self.answer(id, call)),
            Effect::Login(login, attempt) => {
                Reply::Login(attempt, self.log_in(id, login.name, LoginOutcome::New))
            }
            Effect::SwitchKind => {
                let (_, name, _) = self.clients[id].login.clone().expect("it has a name");
                Reply::SwitchKind(self.log_in(id, name, LoginOutcome::Returning))
            }
            Effect::Tv(_) => Reply::Tv(Ok(())),
            Effect::Watch(..) => Reply::Watch(Err(RoomError::NoSuchTable)),
            Effect::Host(terms) => Reply::Host(self.host(id, terms), None),
            Effect::Join(_) => Reply::Join(self.join(id)),
            Effect::Match(request, again) => Reply::Match(
                again,
                self.enter_match(id, request)
                    .map(|()| Some(Default::default()))
                    .map_err(Refusal::from),
            ),
            Effect::Move(action, rollback) => match self.act(id, action) {
                Ok(()) => return,
                Err(error) => Reply::Move(rollback, error),
            },
            Effect::LeaveSeat(how) => Reply::LeaveSeat(how, self.leave_seat(id, how)),
            Effect::PlayHouse => return self.play_house(id),
            Effect::Defer { frame, stops_waiting } => {
                self.clients[id].input.push_front(frame);
                self.clients[id].has_deferred = true;
                if stops_waiting {
                    self.stop_waiting(id);
                }
                return;
            }
            Effect::Close(_) => return self.close(id),
        };
        self.handle(id, Input::Reply(reply));
    }

    fn answer(&mut self, id: usize, call: Call) -> Result<Message, Refusal> {
        let hosted = self.clients[id].hosted.ok_or(RoomError::NotTheHost);
        Ok(match call {
            Call::Start => {
                self.change_table(hosted?, |table, context| table.start(context))?;
                Message::Started
            }
            Call::Remove(_) => return Err(RoomError::NoSuchSeat.into()),
            Call::Stop => {
                self.change_table(hosted?, |table, _| table.stop())?;
                Message::Stopped
            }
            Call::StopHosting => {
                self.stop_hosting(id);
                Message::Left
            }
            _ => self.verdict().map(|()| Message::Pong)?,
        })
    }

    fn log_in(
        &mut self,
        id: usize,
        name: Name,
        how: LoginOutcome,
    ) -> Result<(Name, LoginOutcome), Refusal> {
        self.verdict()?;
        let player = self.players.find(&name).unwrap_or_else(|| self.players.insert(name.clone()));
        self.clients[id].login = Some((player, name.clone(), self.clients[id].profile().kind()));
        Ok((name, how))
    }

    fn verdict(&mut self) -> Result<(), Refusal> {
        let codes = [Code::NameLocked, Code::WrongSecret, Code::NameInUse, Code::Limit];
        codes.get(self.rng.random_range(0..20)).map_or(Ok(()), |code| Err(code.because("No.")))
    }
}
