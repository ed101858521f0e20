//! The largest files that are read.

use messages::{Message, count, msg};

use crate::Error;

pub const FILE_BYTES: usize = 64 << 20;
/// A workbook once it is unpacked, and the text of all its cells.
pub const UNPACKED_BYTES: usize = 256 << 20;
/// How many times smaller a large part of a workbook may be when packed. Real sheets stay far below it.
pub const PACKING: usize = 200;
/// Cells that are not empty, or the elements of an XML file.
pub const CELLS: usize = 5_000_000;
pub const COLUMNS: usize = 1_000;
/// The different namespace prefixes of an XML file, and how often it may declare one.
pub const NAMESPACES: usize = 100;
pub const NAMESPACE_DECLARATIONS: usize = 200_000;
/// The nodes, edges, decisions, inputs or entries of one context in a model.
pub const MODEL_PARTS: usize = 1_000;
/// The calculated values that a model may give.
pub const MODEL_VALUES: usize = 2_000;
/// The parts of one table, list or object once it is written out.
pub const MODEL_VALUE_PARTS: usize = 250_000;
/// The parts of all that a model's expressions give, each time that they are used.
pub const MODEL_STEPS: usize = 3_000_000;
/// Expressions inside expressions, with those of the knowledge models that they call.
pub const MODEL_LEVELS: usize = 80;

pub fn check_size(bytes: usize) -> Result<(), Error> {
    Ok(Limit::FileBytes.check(bytes)?)
}

#[derive(Clone, Copy)]
pub(crate) enum Limit {
    FileBytes,
    UnpackedBytes,
    TextBytes,
    AllowedValueBytes,
    Packing,
    Cells,
    Lines,
    Columns,
    Rules,
    ModelParts,
    States,
    Transitions,
    Namespaces,
    NamespaceDeclarations,
}

impl Limit {
    pub fn check(self, found: usize) -> Result<(), Message> {
        if found > self.most() { Err(self.exceeded()) } else { Ok(()) }
    }

    fn most(self) -> usize {
        match self {
            Self::FileBytes => FILE_BYTES,
            Self::UnpackedBytes | Self::TextBytes => UNPACKED_BYTES,
            Self::AllowedValueBytes => model::limits::DOCUMENT_BYTES,
            Self::Packing => PACKING,
            Self::Cells | Self::Lines => CELLS,
            Self::Columns => COLUMNS,
            Self::Rules | Self::States | Self::Transitions => model::limits::RULES,
            Self::ModelParts => MODEL_PARTS,
            Self::Namespaces => NAMESPACES,
            Self::NamespaceDeclarations => NAMESPACE_DECLARATIONS,
        }
    }

    pub fn exceeded(self) -> Message {
        let most = count(self.most());
        let mebibytes = count(self.most() >> 20);
        match self {
            Self::FileBytes => msg!("limit-file", mebibytes = mebibytes),
            Self::UnpackedBytes => msg!("limit-unpacked", mebibytes = mebibytes),
            Self::TextBytes => msg!("limit-text", mebibytes = mebibytes),
            Self::AllowedValueBytes => msg!("limit-allowed-values", mebibytes = mebibytes),
            Self::Packing => msg!("limit-packing", most = most),
            Self::Cells => msg!("limit-cells", most = most),
            Self::Lines => msg!("limit-lines", most = most),
            Self::Columns => msg!("limit-columns", most = most),
            Self::Rules => msg!("limit-rules", most = most),
            Self::ModelParts => msg!("limit-model-parts", most = most),
            Self::States => msg!("limit-states", most = most),
            Self::Transitions => msg!("limit-transitions", most = most),
            Self::Namespaces => msg!("limit-namespaces", most = most),
            Self::NamespaceDeclarations => msg!("limit-namespace-declarations", most = most),
        }
    }
}
