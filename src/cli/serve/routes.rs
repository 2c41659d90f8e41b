//! What each address gives.

use std::sync::Arc;

use annai::{Guide, Language};
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Serialize;

use super::guard::guard;
use super::protocol::Request;
use super::supervisor::Supervisor;
use crate::cli::trace;

const MAX_REQUEST_BYTES: usize = 1 << 20;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";
const ASSETS: [(&str, &str, &str); 9] = [
    ("/", "text/html; charset=utf-8", include_str!("../../../web/index.html")),
    ("/icon.svg", "image/svg+xml", include_str!("../../../web/icon.svg")),
    ("/playground.css", STYLE, include_str!("../../../web/playground.css")),
    ("/playground.js", SCRIPT, include_str!("../../../web/playground.js")),
    ("/editor.js", SCRIPT, include_str!("../../../web/editor.js")),
    ("/gallery.scm", "text/plain; charset=utf-8", include_str!("../../../web/gallery.scm")),
    ("/results.js", SCRIPT, include_str!("../../../web/results.js")),
    ("/search.css", STYLE, trace::STYLE),
    ("/search.js", SCRIPT, trace::SCRIPT),
];

/// A built-in language and its built-in guides, the default one first.
#[derive(Serialize)]
struct Offer {
    name: &'static str,
    guides: Vec<String>,
    has_library: bool,
}

pub fn all(supervisor: Supervisor) -> Router {
    let assets = ASSETS.into_iter().fold(Router::new(), |routes, (path, kind, text)| {
        routes.route(path, get(([(header::CONTENT_TYPE, kind)], text)))
    });
    let offers: Vec<Offer> = Language::NAMES.into_iter().filter_map(offer).collect();
    assets
        .route("/languages", get(Json(serde_json::json!(offers))))
        .route("/answer", post(answer))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn(guard))
        .with_state(Arc::new(supervisor))
}

fn offer(name: &'static str) -> Option<Offer> {
    let language = Language::by_name(name).ok()?;
    let default = Guide::default_name(&language, Default::default());
    let is_built_in = |guide: &&str| Guide::by_name(guide, &language).is_ok();
    let mut guides: Vec<String> =
        Guide::NAMES.into_iter().rev().filter(is_built_in).map(String::from).collect();
    guides.sort_by_key(|guide| *guide != default);
    Some(Offer { name, guides, has_library: matches!(language, Language::Scheme(_)) })
}

/// When the page hangs up, this future is dropped, and with it the worker.
async fn answer(
    State(supervisor): State<Arc<Supervisor>>,
    request: Result<Json<Request>, JsonRejection>,
) -> Response {
    match request {
        Ok(Json(request)) => match supervisor.answer(request).await {
            Ok(reply) => ([(header::CONTENT_TYPE, "application/json")], reply).into_response(),
            Err(error) => (StatusCode::SERVICE_UNAVAILABLE, error.to_string()).into_response(),
        },
        Err(error) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            let reason = format!("the text is longer than {} MiB", MAX_REQUEST_BYTES >> 20);
            (error.status(), reason).into_response()
        }
        Err(error) => error.into_response(),
    }
}
