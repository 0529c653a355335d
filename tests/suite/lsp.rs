//! `puzzlec lsp`, spoken to as an editor would.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::harness::Test;

const MAZE: &str = "use \"my rules.pz\"\ntile floor \".\"\ntile exit \"G\"\npiece hero \"@\"\n\
                    move go(d in dirs) { label = \"🧩é\"; hop(hero, d) }\ngoal hero on exit\n\
                    level \"Two\" expect 3 \"\"\"\n  @...G\n  \"\"\"\nlevel \"\"\"\n  @G\n  \"\"\"\n";
const RULES: &str = "// Two cells at once.\nrule hop(p, d) { walk(p, 2 * d) }\n";

struct Editor {
    test: Test,
    server: Child,
    input: ChildStdin,
    inbox: Receiver<Value>,
    /// What arrived while something else was awaited.
    unread: Vec<Value>,
    requests: i32,
}

impl Editor {
    /// With `maze.pz` open.
    fn start(capabilities: Value) -> Self {
        let test = Test::new().file("my rules.pz", RULES);
        let mut server = test.command(&["lsp"]).spawn().unwrap();
        let (input, mut output) =
            (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output)
                && sender.send(json!(message)).is_ok()
            {}
        });
        let mut editor = Self { test, server, input, inbox, unread: Vec::new(), requests: 0 };
        editor.ask("initialize", json!({ "capabilities": capabilities }));
        editor.tell("initialized", json!({}));
        editor.open("maze.pz", MAZE);
        editor
    }

    fn uri(&self, name: &str) -> String {
        let path = self.test.path(name).display().to_string().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn send(&mut self, message: Message) {
        message.write(&mut self.input).and_then(|()| self.input.flush()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(position) = self.unread.iter().position(&wanted) {
                return self.unread.remove(position);
            }
            let next = self.inbox.recv_timeout(Duration::from_secs(60));
            self.unread.push(next.unwrap_or_else(|why| panic!("{why} after {:?}", self.unread)));
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        let id = self.requests;
        self.send(Request::new(id.into(), method.into(), params).into());
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// Asks about `maze.pz`, at a place if the request needs one.
    fn ask_at(&mut self, method: &str, line: u32, character: u32) -> Value {
        let params = json!({
            "textDocument": { "uri": self.uri("maze.pz") },
            "position": { "line": line, "character": character },
            "range": { "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } },
            "options": { "tabSize": 2, "insertSpaces": true },
        });
        self.ask(&format!("textDocument/{method}"), params)["result"].take()
    }

    fn open(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "puzzlec", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn change(&mut self, version: i32, text: &str) {
        let document = json!({ "uri": self.uri("maze.pz"), "version": version });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// Waits for a diagnostic of `maze.pz` whose message starts so.
    fn diagnostic(&mut self, start: &str) -> Value {
        let uri = self.uri("maze.pz");
        let mut published = self.wait_for(|message| {
            let first = message["params"]["diagnostics"][0]["message"].as_str();
            message["params"]["uri"] == uri && first.is_some_and(|first| first.starts_with(start))
        });
        published["params"]["diagnostics"][0].take()
    }

    fn quit(mut self) {
        self.ask("shutdown", Value::Null);
        self.tell("exit", Value::Null);
        assert_eq!(self.server.wait().unwrap().code(), Some(0));
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn positions_count_utf16_units() {
    let mut editor = Editor::start(json!({}));
    let hover = editor.ask_at("hover", 4, 37);
    assert_eq!(hover["contents"]["value"], "rule hop(p, d)\n\nTwo cells at once.");
    assert_eq!(hover["range"], range(4, 36, 39));
    editor.change(2, &MAZE.replace("hop(hero", "hop(hreo").replace('\n', "\r\n"));
    let error = editor.diagnostic("unknown name `hreo`\ndid you mean `hero`?");
    assert_eq!(error["range"], range(4, 40, 44));
    assert!(
        editor.ask_at("completion", 4, 41).as_array().unwrap().iter().any(|item| item["label"] == "hero")
    );
    editor.quit();
}

#[test]
fn definitions_lead_to_files_that_an_editor_can_open() {
    let mut editor = Editor::start(json!({}));
    let own = editor.ask_at("definition", 4, 36);
    assert!(own["uri"].as_str().unwrap().ends_with("/my%20rules.pz"), "{own}");
    assert_eq!(own["range"], range(1, 5, 8));
    let standard = editor.ask_at("definition", 4, 14);
    let path =
        standard["uri"].as_str().unwrap().strip_prefix(if cfg!(windows) { "file:///" } else { "file://" });
    assert_eq!(std::fs::read_to_string(path.unwrap()).unwrap(), puzzlec::bundled::STANDARD_RULES);
    editor.quit();
}

#[test]
fn an_unsaved_edit_reaches_the_files_that_use_it() {
    let mut editor = Editor::start(json!({}));
    editor.ask_at("hover", 0, 0);
    editor.open("my rules.pz", &RULES.replace("hop", "skip"));
    editor.diagnostic("unknown name `hop`");
    editor.quit();
}

#[test]
fn it_formats_only_what_parses() {
    let mut editor = Editor::start(json!({}));
    assert_eq!(editor.ask_at("formatting", 0, 0), json!([]));
    editor.change(2, "goal   \"é\"");
    assert_eq!(
        editor.ask_at("formatting", 0, 0),
        json!([{ "range": range(0, 0, 10), "newText": "goal \"é\"\n" }])
    );
    editor.change(3, "goal   (");
    assert_eq!(editor.ask_at("formatting", 0, 0), Value::Null);
    editor.quit();
}

#[test]
fn costs_are_code_lenses_and_a_false_claim_is_marked() {
    let mut editor = Editor::start(json!({}));
    let lenses = editor.ask_at("codeLens", 0, 0);
    assert_eq!(lenses[0]["command"]["title"], "shortest: 2");
    assert_eq!(lenses[1]["command"]["title"], "unsolvable");
    assert_eq!(editor.diagnostic("the least cost is 2")["range"], range(6, 19, 20));
    editor.quit();
}

#[test]
fn costs_are_inlay_hints_for_a_client_that_has_them() {
    let hints = json!({ "textDocument": { "inlayHint": {} }, "workspace": { "inlayHint": { "refreshSupport": true } } });
    let mut editor = Editor::start(hints);
    editor.wait_for(|message| message["method"] == "workspace/inlayHint/refresh");
    let hint = editor.ask_at("inlayHint", 0, 0)[0].take();
    assert_eq!((&hint["label"], &hint["position"]), (&json!("shortest: 2"), &range(6, 24, 24)["end"]));
    editor.quit();
}

#[test]
fn it_outlives_bad_requests() {
    let mut editor = Editor::start(json!({}));
    assert_eq!(editor.ask("textDocument/unheardOf", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.ask("textDocument/hover", json!({ "position": 3 }))["error"]["code"], -32602);
    editor.tell("textDocument/didChange", json!([]));
    assert_eq!(editor.ask_at("hover", 999, 999), Value::Null);
    assert!(editor.ask_at("completion", 4, 31).is_array());
    editor.quit();
}

#[test]
fn it_ends_when_the_editor_goes_away() {
    Test::new().run(&["lsp"]).exits(1);
}
