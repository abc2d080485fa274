use std::net::SocketAddr;

use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::Db;

/// What a browser on the teacher's page sends. A test may change any part of it.
#[derive(Clone)]
pub struct Teacher {
    pub web: SocketAddr,
    pub token: String,
    pub method: &'static str,
    pub version: &'static str,
    pub headers: String,
    /// This is sent before the request, as a balancer does.
    pub preamble: &'static str,
}

impl Teacher {
    /// It is on the server's own machine, and has no login.
    pub fn at(web: SocketAddr) -> Self {
        let headers = format!("Host: {web}\r\nOrigin: http://{web}\r\n");
        Self { web, token: String::new(), method: "POST", version: "1.1", headers, preamble: "" }
    }

    pub async fn new_key(db: &Db) -> String {
        db.run("admin link").await.trim().split_once("/admin#").unwrap().1.to_owned()
    }

    pub async fn of(db: &Db, web: Option<SocketAddr>) -> Self {
        let mut teacher = Self::at(web.unwrap());
        teacher.log_in(&Self::new_key(db).await).await;
        teacher
    }

    pub async fn log_in(&mut self, key: &str) {
        self.token = self.ask("login", key).await["token"].as_str().unwrap().to_owned();
    }

    pub async fn send(&self, route: &str, body: impl AsRef<[u8]>) -> (u16, Vec<u8>) {
        let Self { web, token, method, version, headers, preamble } = self;
        let head = format!(
            "{preamble}{method} /api/admin/{route} HTTP/{version}\r\n{headers}\
             Dicehall-Admin: {token}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
            body.as_ref().len()
        );
        let (mut stream, mut reply) = (TcpStream::connect(web).await.unwrap(), Vec::new());
        stream.write_all(&[head.as_bytes(), body.as_ref()].concat()).await.unwrap();
        stream.read_to_end(&mut reply).await.unwrap();
        let end_of_head = reply.windows(4).position(|it| it == b"\r\n\r\n").unwrap();
        (str::from_utf8(&reply[9..12]).unwrap().parse().unwrap(), reply.split_off(end_of_head + 4))
    }

    pub async fn status(&self, route: &str) -> u16 {
        self.send(route, "").await.0
    }

    pub async fn file(&self, route: &str, body: &str) -> Vec<u8> {
        let (status, reply) = self.send(route, body).await;
        assert_eq!(status, 200, "{route}: {}", String::from_utf8_lossy(&reply));
        reply
    }

    pub async fn ask(&self, route: &str, body: &str) -> Value {
        serde_json::from_slice(&self.file(route, body).await).unwrap()
    }

    pub async fn error(&self, route: &str, body: impl AsRef<[u8]>) -> String {
        let reply: Value = serde_json::from_slice(&self.send(route, body).await.1).unwrap();
        reply["error"].as_str().unwrap_or_else(|| panic!("{route}: {reply}")).to_owned()
    }
}
