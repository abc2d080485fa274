use tokio::io::AsyncWriteExt;

use super::{Client, answer};

/// The results that a client has been told.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Told {
    pub matches: u64,
    pub wins: u64,
}

impl Client {
    /// Plays in waves until so many matches have ended, an exam has no more, or the server is gone.
    pub async fn waves(&mut self, play: &str, lanes: usize, matches: usize) -> Told {
        self.waves_by(answer, play, lanes, matches, |_| ()).await
    }

    /// The same, with another answer to each question, and with every line passed to `hear`.
    pub async fn waves_by(
        &mut self,
        answer: impl Fn(&str) -> String,
        play: &str,
        lanes: usize,
        mut matches: usize,
        mut hear: impl FnMut(&str),
    ) -> Told {
        let (mut told, mut wave) = (Told::default(), Vec::new());
        let mut free: Vec<_> = (1..=lanes).collect();
        loop {
            let begun = free.len().min(matches);
            matches -= begun;
            wave.extend(free.drain(..begun).map(|lane| (lane, play.to_owned())));
            if wave.is_empty() {
                return told;
            }
            let text: String = wave.iter().map(|(lane, it)| format!("{lane}: {it}\n")).collect();
            let _ = self.0.write_all(text.as_bytes()).await;
            for (lane, _) in std::mem::take(&mut wave) {
                loop {
                    let Some(line) = self.try_line().await else { return told };
                    assert!(!line.starts_with("ERR") && !line.starts_with("UNKEPT"), "{line}");
                    hear(&line);
                    if line.starts_with("ASK") {
                        break wave.push((lane, answer(&line)));
                    } else if line.starts_with("RESULT") {
                        told.matches += 1;
                        told.wins += u64::from(line.contains(" win "));
                        break free.push(lane);
                    } else if line.starts_with("OK exam") {
                        break;
                    }
                }
            }
        }
    }

    /// Forfeits so many matches of the exam in Liar's dice, which is the quickest way through them.
    pub async fn forfeit_exam(&mut self, matches: usize) -> Told {
        self.waves_by(|_| "leave".into(), "play liar @exam", 500, matches, |_| ()).await
    }
}
