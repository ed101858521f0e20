//! The live set: generated Rego, compiled and run by regorus.
