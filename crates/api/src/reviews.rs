//! Review.

use findings::Diff;
use wire::*;

server_functions! {
    "reviews/queue" fn reviews.get_queue() -> Queue;
    "reviews/get" fn reviews.get_review(id: ChangeId) -> Review;
    /// Reviewer. Notes that they are looking at the change as of `counter`, and gives what they saw before that.
    "reviews/look" fn looks.look_at_change(id: ChangeId, counter: u32) -> Option<LastLook>;
    /// Reviewer.
    "reviews/since" fn looks.compare_with_last_look(id: ChangeId, counter: u32) -> Diff;
    /// Author, reviewer or admin. `rule` pins it.
    "reviews/comment" fn reviews.add_comment(id: ChangeId, rule: Option<String>, text: String) -> Comment;
    /// Author, reviewer or admin.
    "reviews/resolve" fn reviews.resolve_comment(id: CommentId, resolved: bool) -> ();
    /// Reviewer. A conflict unless `digest` is still that of the change's assessment.
    "reviews/approve" fn reviews.approve_change(id: ChangeId, digest: String) -> ();
    /// Reviewer. The reason becomes a comment.
    "reviews/request-changes" fn reviews.request_changes(id: ChangeId, seen: Seen, reason: String) -> ();
    /// Admin. It also promotes a canary.
    "reviews/publish" fn publisher.publish_change(id: ChangeId, seen: Seen) -> VersionInfo;
}
