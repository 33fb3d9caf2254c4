//! Who is let in, and to what.

use std::net::IpAddr;

use http::uri::Authority;
use http::{Request, StatusCode, header};
use subtle::ConstantTimeEq;

pub(super) enum Route {
    Page,
    Live,
    /// Whether `Live` would be let in. A browser does not tell a page why its WebSocket was refused.
    Check,
    Download(String),
}

/// The status, and the reason that the visitor is shown.
pub(super) type Denial = (StatusCode, &'static str);

const NO_TOKEN: &str = "This address has no token. Open the whole URL that the game printed, or scan its QR code.";
const WRONG_TOKEN: &str = "This address has the wrong token. The game makes a new one each time it starts the page. \
                           Open the whole URL that it printed last, or scan its QR code again.";

pub(super) fn admit(request: &Request<()>, token: &str) -> Result<Route, Denial> {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let host = header(header::HOST).unwrap_or_default();
    if !is_own_name(host) {
        return Err((StatusCode::FORBIDDEN, "Use the game's IP address, as in the URL that it printed."));
    }
    if header(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Err((StatusCode::FORBIDDEN, "Requests from other origins are refused."));
    }
    let given = request.uri().query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("token="));
    let given = given.filter(|given| !given.is_empty()).ok_or((StatusCode::FORBIDDEN, NO_TOKEN))?;
    if !bool::from(given.as_bytes().ct_eq(token.as_bytes())) {
        return Err((StatusCode::FORBIDDEN, WRONG_TOKEN));
    }
    match request.uri().path() {
        "/" => Ok(Route::Page),
        "/live" => Ok(Route::Live),
        "/check" => Ok(Route::Check),
        path => match path.strip_prefix("/files/") {
            Some(name) => Ok(Route::Download(name.into())),
            None => Err((StatusCode::NOT_FOUND, "There is no such page.")),
        },
    }
}

/// Any other name could be another site's, pointed at this machine so as to pass for the same origin.
fn is_own_name(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        authority.host() == "localhost" || authority.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    })
}
