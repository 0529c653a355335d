//! The server's life cycle, and what it does when files change.

use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Notification as Notifies,
};
use lsp_types::request::{
    CodeLensRefresh, CodeLensRequest, InlayHintRefreshRequest, InlayHintRequest, Request as Asks,
};
use serde_json::{Value, json};

use super::costs::Job;
use super::workspace::Workspace;
use super::{Event, requests, send};
use crate::exit::{Exit, Failure};

pub struct Server {
    workspace: Workspace,
    stage: Stage,
    /// The request that makes the client ask for costs again, if it knows one.
    refresh: Option<&'static str>,
    refreshes_sent: i32,
    has_new_costs: bool,
    /// A client that cannot be told to ask again gets its costs when they are all known.
    waiting: Vec<Request>,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Running,
    ShutDown,
}

impl Server {
    pub fn new(jobs: Sender<Job>) -> Self {
        Self {
            workspace: Workspace::new(jobs),
            stage: Stage::Starting,
            refresh: None,
            refreshes_sent: 0,
            has_new_costs: false,
            waiting: Vec::new(),
        }
    }

    /// Returns how the command ends, if it does.
    pub fn handle(&mut self, event: Event) -> Option<Result<Exit, Failure>> {
        let exit = if self.stage == Stage::ShutDown { Exit::Done } else { Exit::No };
        match event {
            Event::Closed(Ok(())) => return Some(Ok(exit)),
            Event::Closed(Err(why)) => {
                return Some(Err(Failure::new(format!("cannot read the editor's message: {why}"))));
            }
            Event::Client(Message::Notification(notification)) if notification.method == "exit" => {
                return Some(Ok(exit));
            }
            Event::Client(Message::Notification(notification)) => drop(self.notified(notification)),
            Event::Client(Message::Request(request)) => self.asked(request),
            Event::Client(Message::Response(_)) => {}
            Event::Solved { uri, revision, assessment } => {
                self.has_new_costs |= self.workspace.solved(&uri, revision, assessment)
            }
        }
        None
    }

    /// Does what can wait for a quiet moment.
    pub fn catch_up(&mut self) {
        self.workspace.check_changes();
        if let Some(method) = self.refresh.filter(|_| std::mem::take(&mut self.has_new_costs)) {
            self.refreshes_sent += 1;
            send(Request::new(self.refreshes_sent.into(), method.into(), ()));
        }
        for request in std::mem::take(&mut self.waiting) {
            self.asked(request);
        }
    }

    fn asked(&mut self, request: Request) {
        self.workspace.check_changes();
        let refusal =
            |code: ErrorCode, why: &str| Response::new_err(request.id.clone(), code as i32, why.into());
        let response = match (self.stage, request.method.as_str()) {
            (Stage::Starting, "initialize") => {
                Response::new_ok(request.id, self.initialize(&request.params["capabilities"]))
            }
            (Stage::Starting, _) => refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Stage::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Response::new_ok(request.id, ())
            }
            _ if self.must_wait(&request) => return self.waiting.push(request),
            _ => requests::answer(&self.workspace, request),
        };
        send(response);
    }

    fn must_wait(&self, request: &Request) -> bool {
        let uri = request.params["textDocument"]["uri"].as_str().and_then(|uri| uri.parse().ok());
        matches!(request.method.as_str(), InlayHintRequest::METHOD | CodeLensRequest::METHOD)
            && self.refresh.is_none()
            && uri.and_then(|uri| self.workspace.file(&uri)).is_some_and(|file| !file.is_solved())
    }

    /// Costs are inlay hints if the client has them, and code lenses if not.
    fn initialize(&mut self, client: &Value) -> Value {
        let has_hints = client["textDocument"]["inlayHint"].is_object();
        let (feature, refresh) = if has_hints {
            ("inlayHint", InlayHintRefreshRequest::METHOD)
        } else {
            ("codeLens", CodeLensRefresh::METHOD)
        };
        self.refresh = (client["workspace"][feature]["refreshSupport"] == true).then_some(refresh);
        self.stage = Stage::Running;
        json!({
            "serverInfo": { "name": "puzzlec", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true },
                "completionProvider": { "triggerCharacters": ["."] },
                "hoverProvider": true,
                "definitionProvider": true,
                "documentFormattingProvider": true,
                format!("{feature}Provider"): {},
            },
        })
    }

    /// A notification has no reply, so one that is malformed can only be dropped.
    fn notified(&mut self, notification: Notification) -> Option<()> {
        match notification.method.as_str() {
            DidOpenTextDocument::METHOD => {
                let opened = params::<DidOpenTextDocument>(notification)?.text_document;
                self.workspace.edit(opened.uri, opened.version, opened.text);
            }
            DidChangeTextDocument::METHOD => {
                let mut change = params::<DidChangeTextDocument>(notification)?;
                self.workspace.edit(
                    change.text_document.uri,
                    change.text_document.version,
                    change.content_changes.pop()?.text,
                );
            }
            DidCloseTextDocument::METHOD => {
                self.workspace.close(&params::<DidCloseTextDocument>(notification)?.text_document.uri)
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => self.workspace.disk_changed(),
            "$/cancelRequest" => {
                self.cancel(&serde_json::from_value(notification.params["id"].clone()).ok()?)
            }
            _ => {}
        }
        Some(())
    }

    fn cancel(&mut self, id: &lsp_server::RequestId) {
        for request in self.waiting.extract_if(.., |request| request.id == *id) {
            send(Response::new_err(request.id, ErrorCode::RequestCanceled as i32, "cancelled".into()));
        }
    }
}

fn params<N: Notifies>(notification: Notification) -> Option<N::Params> {
    serde_json::from_value(notification.params).ok()
}
