//! Who the client is: the greeting's question, logins and the switch of voice.

use super::effect::{Attempt, Effect};
use super::{Conversation, Handled, State};
use crate::play::TableCode;
use crate::player::{LoginOutcome, Name, Secret, spelling};
use crate::protocol::command::Credentials;
use crate::protocol::{Code, Message, Refusal};
use crate::text::{self, Words};

pub fn not_a_secret() -> Refusal {
    Code::WrongSecret.because("That is not the secret: it is one word of 6 or more characters.")
}

impl Conversation {
    pub(super) fn logged_in(
        &mut self,
        attempt: Attempt,
        answer: Result<(Name, LoginOutcome), Refusal>,
    ) {
        self.was_refused = answer.is_err();
        let answer = match (answer, attempt) {
            (Ok((name, outcome)), attempt) => {
                self.state = State::Lobby;
                if self.name.as_ref() != Some(&name) {
                    self.exams.abandon();
                }
                (self.name, self.finished) = (Some(name.clone()), Default::default());
                if outcome == LoginOutcome::Locked {
                    self.out.say(&Message::NowLocked(name.clone()));
                }
                Ok(match attempt {
                    Attempt::Name(_) => self.welcome(&Message::Named(name, outcome)),
                    Attempt::Bot => Message::BotReady(Some(name)),
                })
            }
            (Err(refusal), Attempt::Name(name)) if self.is_text() => match refusal.code {
                Code::NameLocked => {
                    let words = format!("The name {name} is locked.");
                    self.state = State::Unlocking(name);
                    Err(refusal.code.because(words))
                }
                // Whatever comes next may be the secret again, and must not become a name.
                Code::WrongSecret | Code::Limit | Code::Storage
                    if self.asked_for_secret(&refusal) =>
                {
                    self.state = State::Unlocking(name);
                    Err(refusal)
                }
                _ => {
                    self.stop_unlocking();
                    Err(refusal)
                }
            },
            (Err(refusal), _) => Err(refusal),
        };
        self.conclude(answer);
    }

    /// Gives the message that is to follow.
    fn welcome(&mut self, message: &Message) -> Message {
        self.out.say(message);
        if let Some(news) = self.person.homecoming.take() {
            self.out.say(&Message::Homecoming(news));
        }
        if self.is_text() && !self.out.color && !self.person.was_offered_color {
            self.person.was_offered_color = true;
            self.out.say(&Message::ColorOffer);
        }
        Message::Lobby
    }

    /// The client has a name afterwards only if the switch was accepted.
    pub(super) fn switched_kind(&mut self, result: Result<(Name, LoginOutcome), Refusal>) {
        self.name = None;
        self.logged_in(Attempt::Bot, result);
    }

    fn asked_for_secret(&self, refusal: &Refusal) -> bool {
        refusal.code == Code::WrongSecret || matches!(self.state, State::Unlocking(_))
    }

    pub(super) fn become_bot(
        &mut self,
        credentials: Option<Result<Credentials, Refusal>>,
    ) -> Handled {
        self.require_no_open_lane()?;
        self.out.profile.switch_to_bot_voice();
        self.state = State::Lobby;
        match (credentials, &self.name) {
            (Some(credentials), _) => self.log_in(credentials, |_| Attempt::Bot),
            (None, Some(_)) => Ok(Some(Effect::SwitchKind)),
            (None, None) => {
                self.was_refused = false;
                self.conclude(Ok(Message::BotReady(None)));
                Ok(None)
            }
        }
    }

    pub(super) fn take_name(&mut self, credentials: Result<Credentials, Refusal>) -> Handled {
        self.require_no_open_lane()?;
        self.log_in(credentials, |name| Attempt::Name(name.clone()))
    }

    fn log_in(
        &mut self,
        credentials: Result<Credentials, Refusal>,
        attempt: impl FnOnce(&Name) -> Attempt,
    ) -> Handled {
        self.was_refused = true;
        let credentials = credentials?;
        let attempt = attempt(&credentials.name);
        Ok(Some(Effect::Login(credentials, attempt)))
    }

    /// While a secret is asked for, any word that could be one is one, even a command's name.
    pub(super) fn as_secret(&mut self, words: &Words<'_>) -> Option<Effect> {
        let State::Unlocking(name) = &self.state else { return None };
        let secret = Secret::parse(words.clone().lone()?)?;
        self.take_name(Ok(Credentials::new(name.clone(), Some(secret)))).ok()?
    }

    /// Reads words that are no command and no game as the answer to "What is your name?".
    pub(super) fn as_name(&mut self, first: &str, words: Words<'_>) -> Option<Handled> {
        let lone = words.clone().lone().is_some();
        if lone && first.eq_ignore_ascii_case("guest") && self.name.is_none() {
            self.state = State::Lobby;
            let what_next = self.welcome(&Message::Guest);
            self.out.say(&what_next);
            return Some(Ok(None));
        }
        if !matches!(self.state, State::Naming) {
            return None;
        }
        Some(if !lone {
            let joined = spelling::mend(&words.collect::<Vec<_>>().join(" "), "");
            let joined = joined.as_ref().map_or("Mary_Jane", Name::as_str);
            Err(Code::BadName.because(format!("A name is one word. Spell it: {joined}")))
        } else if TableCode::parse(first).is_some() {
            Err(Code::BadName.because(
                "A name starts with a letter. Type your name first, and a table's code after.",
            ))
        } else if text::is_yes_or_no(first) {
            let words =
                format!("That reads as a yes or no. If it is your name, type: name {first}");
            Err(Code::NoQuestion.because(words))
        } else {
            let name = Name::parse(first).map_err(|fault| Refusal::bad_name(first, fault));
            self.take_name(name.map(|name| Credentials::new(name, None)))
        })
    }

    pub(super) fn stop_unlocking(&mut self) {
        if matches!(self.state, State::Unlocking(_)) {
            self.state = if self.name.is_some() { State::Lobby } else { State::Naming };
        }
    }
}
