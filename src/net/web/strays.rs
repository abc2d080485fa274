//! Tells a bot or a terminal that has come to the web port where the game is.

use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::limits::{HTTP_HEAD_TIMEOUT, HTTP_OPENING_BYTES};

/// The last words for a client that does not open with HTTP. It takes nothing from the stream.
pub async fn directions(stream: &TcpStream, game_port: u16) -> Option<String> {
    let mut opening = [0; HTTP_OPENING_BYTES];
    let is_silent = match timeout(HTTP_HEAD_TIMEOUT, stream.peek(&mut opening)).await {
        Ok(Ok(count)) if !may_be_http(&opening[..count]) => false,
        Ok(_) => return None,
        Err(_) => true,
    };
    let words = format!("This port is for browsers. Bots and telnet go to port {game_port}.");
    let bye = format!("BYE protocol {words}\r\n");
    if !is_silent {
        return Some(bye);
    }
    // A browser opens connections before it needs them, and would take these bytes for the reply to
    // its next request. Only a 408 makes it ask again.
    let head = format!("HTTP/1.1 408 {words}\r\nConnection: close");
    Some(format!("{head}\r\nContent-Length: {}\r\n\r\n{bye}", bye.len()))
}

/// The bytes may stop anywhere in the request's first line.
fn may_be_http(opening: &[u8]) -> bool {
    let text = String::from_utf8_lossy(opening);
    let target = text.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let fits = |start: &&str| target.starts_with(start) || start.starts_with(target);
    [" /", " *", " http:", " https:"].iter().any(fits) || text.contains(" HTTP/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_http_wherever_it_is_cut() {
        for line in ["GET /play HTTP/1.1\r\n", "OPTIONS * HTTP/1.1\r\n", "GET http://a/ HTTP/1.1"] {
            assert!((0..=line.len()).all(|end| may_be_http(&line.as_bytes()[..end])), "{line}");
        }
    }
}
