//! Answers questions about an open file.

use lsp_server::{ErrorCode, Request, Response};
use lsp_types::request::{
    CodeLensRequest, Completion, Formatting, GotoDefinition, HoverRequest, InlayHintRequest, Request as Asks,
};
use lsp_types::{
    CodeLens, Command, CompletionItem, CompletionItemKind, CompletionResponse, Documentation, Hover,
    HoverContents, InlayHint, InlayHintLabel, MarkupContent, MarkupKind, Range, TextDocumentPositionParams,
    TextEdit, Uri,
};
use puzzlec::editor::{self, CompletionKind, Document};

use super::convert;
use super::workspace::Workspace;

pub fn answer(workspace: &Workspace, request: Request) -> Response {
    match request.method.as_str() {
        Completion::METHOD => {
            reply::<Completion>(request, |asked| completions(workspace, &asked.text_document_position))
        }
        HoverRequest::METHOD => {
            reply::<HoverRequest>(request, |asked| hover(workspace, &asked.text_document_position_params))
        }
        GotoDefinition::METHOD => reply::<GotoDefinition>(request, |asked| {
            let (document, offset) = cursor(workspace, &asked.text_document_position_params)?;
            workspace.locate(&document.definition(offset)?).map(Into::into)
        }),
        Formatting::METHOD => {
            reply::<Formatting>(request, |asked| formatting(workspace, &asked.text_document.uri))
        }
        InlayHintRequest::METHOD => reply::<InlayHintRequest>(request, |asked| {
            let shown = |(heading, _): &(Range, _)| {
                (asked.range.start.line..=asked.range.end.line).contains(&heading.end.line)
            };
            Some(costs(workspace, &asked.text_document.uri)?.filter(shown).map(inlay_hint).collect())
        }),
        CodeLensRequest::METHOD => reply::<CodeLensRequest>(request, |asked| {
            Some(costs(workspace, &asked.text_document.uri)?.map(code_lens).collect())
        }),
        other => Response::new_err(
            request.id,
            ErrorCode::MethodNotFound as i32,
            format!("{other} is not supported"),
        ),
    }
}

fn reply<R: Asks>(request: Request, answer: impl FnOnce(R::Params) -> R::Result) -> Response {
    match serde_json::from_value(request.params) {
        Ok(params) => Response::new_ok(request.id, answer(params)),
        Err(why) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, why.to_string()),
    }
}

fn cursor<'a>(workspace: &'a Workspace, at: &TextDocumentPositionParams) -> Option<(&'a Document, usize)> {
    let document = &workspace.file(&at.text_document.uri)?.document;
    Some((document, convert::offset(document.file(), at.position)))
}

fn completions(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<CompletionResponse> {
    let (document, offset) = cursor(workspace, at)?;
    Some(CompletionResponse::Array(
        document.completions(offset).items.into_iter().map(completion_item).collect(),
    ))
}

fn completion_item(item: editor::Completion) -> CompletionItem {
    let kind = match item.kind {
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        CompletionKind::Kind => CompletionItemKind::CLASS,
        CompletionKind::Constant => CompletionItemKind::CONSTANT,
        CompletionKind::Variable => CompletionItemKind::VARIABLE,
        CompletionKind::Field => CompletionItemKind::FIELD,
        CompletionKind::Function | CompletionKind::Rule => CompletionItemKind::FUNCTION,
    };
    let unless_empty = |text: String| Some(text).filter(|text| !text.is_empty());
    CompletionItem {
        label: item.label,
        kind: Some(kind),
        detail: unless_empty(item.code),
        documentation: unless_empty(item.comment).map(Documentation::String),
        ..CompletionItem::default()
    }
}

/// It is plain text, so that a comment in someone else's file cannot act as markup.
fn hover(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Hover> {
    let (document, offset) = cursor(workspace, at)?;
    let found = document.hover(offset)?;
    let value = format!("{}\n\n{}", found.code, found.comment).trim_end().to_owned();
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value }),
        range: Some(convert::range(document.file(), &found.range)),
    })
}

fn formatting(workspace: &Workspace, uri: &Uri) -> Option<Vec<TextEdit>> {
    let file = workspace.file(uri)?.document.file();
    let formatted = puzzlec::format(&file.name, &file.text).ok()?;
    let whole = convert::range(file, &(0..file.text.len()));
    Some(if formatted == file.text { Vec::new() } else { vec![TextEdit::new(whole, formatted)] })
}

/// The heading and the summary of each level that has been solved.
fn costs<'a>(workspace: &'a Workspace, uri: &Uri) -> Option<impl Iterator<Item = (Range, String)> + use<'a>> {
    let checked = workspace.file(uri)?;
    let solved = checked.document.levels().iter().zip(&checked.assessments);
    Some(solved.map(|(level, assessment)| {
        (convert::range(checked.document.file(), &level.heading), assessment.summary.clone())
    }))
}

fn inlay_hint((heading, summary): (Range, String)) -> InlayHint {
    InlayHint {
        position: heading.end,
        label: InlayHintLabel::String(summary),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        tooltip: None,
        data: None,
    }
}

fn code_lens((range, summary): (Range, String)) -> CodeLens {
    CodeLens { range, command: Some(Command::new(summary, String::new(), None)), data: None }
}
