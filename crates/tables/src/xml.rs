//! XML within the limits. A DTD is refused, and with it every entity that could unfold.

use std::collections::HashSet;

use roxmltree::{Document, ParsingOptions};

use crate::{Error, limits};

pub fn parse(text: &str) -> Result<Document<'_>, Error> {
    // The parser copies all the prefixes in scope for each element that declares one.
    let declared = || text.split("xmlns").skip(1).filter_map(|rest| rest.split_once('=')).map(|(name, _)| name.trim());
    limits::check_count(declared().count(), limits::NAMESPACE_DECLARATIONS, "namespace declarations")?;
    limits::check_count(declared().collect::<HashSet<_>>().len(), limits::NAMESPACES, "namespace prefixes")?;
    let limit = ParsingOptions { nodes_limit: limits::CELLS as u32, ..ParsingOptions::default() };
    Ok(Document::parse_with_options(text, limit).map_err(|error| format!("not usable XML: {error}"))?)
}
