//! `puzzlec lsp`: the library's editor services, over the Language Server Protocol.

mod convert;
mod costs;
mod requests;
mod server;
mod workspace;

use std::io::{self, Write};
use std::sync::mpsc::{self, Sender};
use std::thread;

use lsp_server::Message;
use lsp_types::Uri;
use puzzlec::editor::Assessment;

use self::server::Server;
use crate::exit::{Exit, Failure};
use crate::runner;

#[derive(clap::Args)]
pub struct Args {
    /// Some editors pass this; it changes nothing
    #[arg(long, hide = true)]
    stdio: bool,
}

/// What the server's one loop waits for.
enum Event {
    Client(Message),
    /// The next level of one `revision` of a file has been solved.
    Solved {
        uri: Uri,
        revision: u64,
        assessment: Assessment,
    },
    Closed(io::Result<()>),
}

pub fn run(_args: &Args) -> Result<Exit, Failure> {
    let (events, inbox) = mpsc::channel();
    let (jobs, queue) = mpsc::channel();
    let reader = events.clone();
    thread::spawn(move || reader.send(Event::Closed(listen(&reader))).is_ok());
    thread::scope(|scope| {
        runner::spawn(scope, move || costs::solve_all(&queue, &events));
        let mut server = Server::new(jobs);
        loop {
            // Of a burst of edits, only the last needs checking.
            let event = inbox.try_recv().or_else(|_| {
                server.catch_up();
                inbox.recv()
            });
            if let Some(end) = server.handle(event.unwrap_or(Event::Closed(Ok(())))) {
                return end;
            }
        }
    })
}

fn listen(events: &Sender<Event>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    while let Some(message) = Message::read(&mut input)?
        && events.send(Event::Client(message)).is_ok()
    {}
    Ok(())
}

/// If the client has gone, its input closes too, and that ends the server.
fn send(message: impl Into<Message>) {
    let mut output = io::stdout().lock();
    let _ = message.into().write(&mut output).and_then(|()| output.flush());
}
