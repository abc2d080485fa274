//! The code that the server keeps with a name, by its routes. `tests/browser/` has the page's side.

use std::net::SocketAddr;

use serde_json::Value;

use crate::page::Page;
use crate::support::*;
use crate::web;

/// A page that is logged in, with its pass.
pub struct Author {
    web: SocketAddr,
    name: String,
    pub pass: String,
    page: Page,
}

impl Author {
    pub async fn of(server: &Process, login: &str) -> Self {
        let web = server.web.unwrap();
        let mut page = Page::of(web, login).await;
        let name = login.split(' ').next().unwrap().to_owned();
        Self { web, name, pass: page.new_pass().await, page }
    }

    pub async fn ask(&self, method: &str, rest: &str, body: &str) -> (u16, String) {
        let path = format!("/api/code/{}{rest}", self.name);
        let pass = format!("Dicehall-Pass: {}\r\n", self.pass);
        let (status, rest) = web::send(self.web, method, &path, &pass, body.as_bytes()).await;
        assert!(rest.contains("cache-control: no-store"), "{rest}");
        (status, rest.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    pub async fn save(&self, label_and_query: &str, code: &str) -> u16 {
        self.ask("PUT", &format!("/liar/js/{label_and_query}"), code).await.0
    }

    async fn code(&self, label: &str) -> String {
        self.ask("GET", &format!("/liar/js/{label}"), "").await.1
    }

    /// The draft comes first.
    async fn labels(&self) -> String {
        let shelf: Value = serde_json::from_str(&self.ask("GET", "", "").await.1).unwrap();
        let texts = shelf["texts"].as_array().unwrap().iter();
        texts.map(|it| it["label"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    pub async fn hand_in(&self, server: &Process, label: &str, code: &str) {
        assert_eq!(self.save(&format!("{label}?result="), code).await, 200);
        let mut bot = server.bot(&format!("{} pass {}", self.name, self.pass)).await;
        bot.ask(&format!("version {label}")).await;
        bot.forfeit_exam(6000).await;
    }
}

pub async fn code_follows_its_name_until_a_removal(db: &Db) {
    const ODD: &str = "// <b>é\0'; DROP TABLE code;\r\n";
    let mut server = db.serve().await;
    let (here, there) =
        (Author::of(&server, "Ada hunter2").await, Author::of(&server, "Ada hunter2").await);
    here.save("ran?result=Won", "ran").await;
    here.save("x?replaces=ran", "x").await;
    here.save("mine?replaces=x", ODD).await;
    there.save("theirs?replaces=x", "theirs").await;
    here.save("old?written_at=99999999999", "old").await;
    assert_eq!(there.labels().await, "theirs old mine ran");
    server.kill().await;

    db.run("admin rename Ada Eve").await;
    db.run("backup copy.db").await;
    db.run(&format!("copy --from {} --to moved.db", db.name)).await;
    for file in ["copy.db", "moved.db"] {
        let server = Process::serve(db.folder.path().join(file)).await;
        assert_eq!(Author::of(&server, "Eve hunter2").await.code("mine").await, ODD);
    }
    db.run("admin remove Eve").await;
    for left in ["count(*) FROM code", "code_bytes FROM hall"] {
        assert_eq!(sql::number(db, &format!("SELECT {left}")).await, 0);
    }
}

#[tokio::test]
async fn only_a_standing_login_to_the_locked_name_reaches_its_code() {
    let db = Db::file();
    let server = db.serve().await;
    let mut ada = Author::of(&server, "Ada hunter2").await;
    ada.save("a", "private").await;
    let (open, mut ben) =
        (Author::of(&server, "Open").await, Author::of(&server, "Ben hunter2").await);
    assert_eq!(ben.labels().await, "");
    ben.name = "Ada".into();
    ada.page.send("quit").await;
    ada.page.next("bye").await;
    for author in [&open, &ben, &ada] {
        for method in ["GET", "PUT", "DELETE"] {
            assert_eq!(author.ask(method, "/liar/js/a", "").await.0, 403);
        }
    }
    assert_eq!(web::get(ada.web, "/api/code/Ada", "").await.0, 403);
    assert_eq!(Author::of(&server, "Ada hunter2").await.code("a").await, "private");
    assert!(!server.log().contains(&ada.pass));
}

pub async fn past_a_bound_code_is_refused_and_none_is_lost(db: &Db) {
    let server = db.serve().await;
    let (ada, longest) = (Author::of(&server, "Ada hunter2").await, "x".repeat(64 << 10));
    assert_eq!(ada.save("a", &longest).await, 200);
    assert_eq!(ada.save("b?replaces=a", &format!("{longest}x")).await, 413);
    for at in 1..128 {
        let topic = ["pig/js", "pig/py", "liar/py"][at % 3];
        assert_eq!(ada.ask("PUT", &format!("/{topic}/v{at}"), &longest).await.0, 200);
    }
    let (status, words) = ada.ask("PUT", "/liar/js/b", "x").await;
    assert!(status == 413 && words.contains("Delete some earlier versions"), "{words}");
    assert_eq!(ada.save("b?replaces=a", "shorter").await, 200);

    sql::execute(db, "UPDATE hall SET code_bytes = 2147483648").await;
    let (status, words) = ada.ask("PUT", "/liar/js/c?replaces=b", "a little longer").await;
    assert!(status == 413 && words.contains("Tell its admin"), "{words}");
    assert_eq!(ada.code("b").await, "shorter");
    assert_eq!(ada.ask("DELETE", "/pig/js/v3", "").await.0, 200);
    assert_eq!(ada.save("c?replaces=b", "a little longer").await, 200);
}

pub async fn what_was_handed_in_stays_as_it_was_and_is_collected(db: &Db) {
    let server = db.serve().await;
    let ada = Author::of(&server, "Ada hunter2").await;
    ada.hand_in(&server, "sat", "// as it sat").await;
    ada.save("sat", "// improved afterwards").await;
    assert_eq!(ada.ask("DELETE", "/liar/js/sat", "").await.0, 409);
    for at in 0..55 {
        ada.save(&format!("v{at}?result=&replaces=sat"), "later").await;
    }
    assert_eq!(ada.labels().await.split(' ').count(), 51);
    let mut ben = server.bot("Ben hunter2").await;
    ben.ask("version abc123").await;
    ben.forfeit_exam(6000).await;
    db.write("class.csv", "Ada\nBen\nCy\n");
    db.run("admin roster class.csv").await;

    let said = db.run("admin code liar --output final").await;
    assert!(said.contains("Ben (version abc123).\nHanded in nothing: Cy.\nWrote 1 file"), "{said}");
    let file = std::fs::read_to_string(db.folder.path().join("final/Ada.js")).unwrap();
    assert!(file.contains("\n// as it sat\n") && file.contains("node Ada.js HOST"), "{file}");
    db.refuses("admin code liar --output final", "holds files already").await;
    let early = db.run("admin code liar --output early --before 2020-01-01").await;
    assert!(early.starts_with("Handed in nothing: Ada, Ben, Cy."), "{early}");
}
