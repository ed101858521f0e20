//! Other people's servers, on loopback.

use axum::Router;
use tokio::net::TcpListener;

/// Serves what `routes` makes of the address until the test ends, and answers with that address.
pub async fn mock(routes: impl FnOnce(&str) -> Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, routes(&url)).into_future());
    url
}
