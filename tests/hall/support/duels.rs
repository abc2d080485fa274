use super::Client;

/// A simple legal answer to a duel's question.
pub fn answer(question: &str) -> String {
    let numbers: Vec<u32> = question.split(' ').skip(2).map(|it| it.parse().unwrap()).collect();
    match numbers[..] {
        [_, _, total] => if total < 20 { "y" } else { "n" }.into(),
        [0, ..] => "1 2".into(),
        _ => "liar".into(),
    }
}

impl Client {
    /// Sends `request`, and answers until no question is open or the connection is gone.
    pub async fn duel(&mut self, request: &str) -> Vec<String> {
        let (mut lines, mut request) = (Vec::new(), Some(request.to_owned()));
        loop {
            if let Some(request) = request.take() {
                let _ = tokio::io::AsyncWriteExt::write_all(
                    &mut self.0,
                    format!("{request}\n").as_bytes(),
                )
                .await;
            }
            let Some(line) = self.try_line().await else { return lines };
            request = line.starts_with("ASK ").then(|| answer(&line));
            let is_last = ["RESULT ", "ERR ", "BYE ", "OK "].iter().any(|it| line.starts_with(it));
            lines.push(line);
            if is_last {
                return lines;
            }
        }
    }

    /// The rounds, wins and rating of a name's bot in one game.
    pub async fn rating(&mut self, name: &str, game: &str) -> (i64, i64, i64) {
        let lines = self.ask(&format!("stats {name}")).await;
        let line = lines.iter().find(|it| it.starts_with(&format!("STAT {game} ")));
        let field = |at, or| {
            line.map(|it| it.split(' ').nth(at).unwrap())
                .filter(|it| *it != "-")
                .map_or(or, |it| it.parse().unwrap())
        };
        (field(2, 0), field(3, 0), field(8, 1500))
    }
}

/// The fields of the first line with this keyword.
pub fn fields<'a>(lines: &'a [String], keyword: &str) -> Option<Vec<&'a str>> {
    lines
        .iter()
        .find_map(|line| line.strip_prefix(keyword)?.strip_prefix(' '))
        .map(|rest| rest.split(' ').collect())
}
