//! Builds the pages for the browser and gathers everything that the binary serves.
//!
//! Writes `$OUT_DIR/assets.rs`: an `Asset` for each file, and a fingerprint of them all.

use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};

const WASM: &str = "wasm32-unknown-unknown";
/// Set it to leave the pages out, for linting and for quick work on the command line or the API.
const SKIP: &str = "POLICY_CANVAS_SKIP_WEB";
const WEB_SOURCES: [&str; 11] = [
    "app",
    "crates/analysis",
    "crates/api",
    "crates/codegen",
    "crates/diagram",
    "crates/jobs",
    "crates/model",
    "crates/tables",
    "crates/wire",
    "crates/worker",
    "Cargo.lock",
];

fn main() -> Result<()> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let release = env::var("PROFILE")? == "release";
    let assets = out.join("assets");
    if assets.exists() {
        fs::remove_dir_all(&assets)?;
    }
    fs::create_dir(&assets)?;

    println!("cargo::rerun-if-env-changed={SKIP}");
    if env::var_os(SKIP).is_none() {
        for source in WEB_SOURCES.iter().chain(&["public", "style"]) {
            println!("cargo::rerun-if-changed={}", root.join(source).display());
        }
        build_wasm(&root, &out, &assets, release)?;
        let sheets = files_in(&root.join("style"))?.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
        fs::write(assets.join("app.css"), sheets.concat())?;
        for file in files_in(&root.join("public"))? {
            fs::copy(&file, assets.join(name_of(&file)?))?;
        }
    }
    write_index(&out, &assets, release)
}

fn build_wasm(root: &Path, out: &Path, assets: &Path, release: bool) -> Result<()> {
    let libraries = Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", WASM]).output()?;
    ensure!(
        Path::new(String::from_utf8(libraries.stdout)?.trim()).exists(),
        "the pages need Rust's WebAssembly target. Install it with: rustup target add {WASM}"
    );

    // The outer build holds the lock on its own folder. OUT_DIR is TARGET/PROFILE/build/PACKAGE/out.
    let target = out.ancestors().nth(4).context("OUT_DIR is not inside a target folder")?.join("pages");
    let (profile, folder) = if release { ("web", "web") } else { ("dev", "debug") };
    let status = Command::new(env::var("CARGO")?)
        .current_dir(root)
        .args(["build", "--locked", "-p", "canvas-app", "-p", "canvas-worker", "--target", WASM, "--profile", profile])
        .arg("--target-dir")
        .arg(&target)
        .env("CARGO_ENCODED_RUSTFLAGS", "--cfg\x1ferase_components")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(status.success(), "the pages did not build");

    for name in ["app", "worker"] {
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(target.join(WASM).join(folder).join(format!("canvas_{name}.wasm")))
            .out_name(name)
            .web(true)?
            .typescript(false)
            .omit_default_module_path(false)
            .demangle(false)
            .remove_name_section(true)
            .generate(assets)?;
    }
    Ok(())
}

fn write_index(out: &Path, assets: &Path, release: bool) -> Result<()> {
    let mut fingerprint = DefaultHasher::new();
    let mut rows = String::new();
    for file in files_in(assets)? {
        let (name, bytes) = (name_of(&file)?, fs::read(&file)?);
        bytes.hash(&mut fingerprint);
        let mut packed = String::new();
        // Packing a debug build's wasm would only slow down every edit.
        if release || !name.ends_with(".wasm") {
            for (encoding, bytes) in pack(&bytes, release)? {
                let copy = out.join(format!("{name}.{encoding}"));
                fs::write(&copy, bytes)?;
                write!(packed, "({encoding:?}, include_bytes!({copy:?})),")?;
            }
        }
        writeln!(rows, "Asset {{ name: {name:?}, plain: include_bytes!({file:?}), packed: &[{packed}] }},")?;
    }
    let fingerprint = fingerprint.finish();
    let index = format!("const FINGERPRINT: &str = \"{fingerprint:016x}\";\nstatic ASSETS: &[Asset] = &[\n{rows}];\n");
    Ok(fs::write(out.join("assets.rs"), index)?)
}

/// Each content encoding with its bytes, the smallest first.
fn pack(bytes: &[u8], release: bool) -> Result<[(&'static str, Vec<u8>); 2]> {
    let mut brotli = brotli::CompressorWriter::new(Vec::new(), 1 << 16, if release { 11 } else { 1 }, 22);
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    brotli.write_all(bytes)?;
    gzip.write_all(bytes)?;
    Ok([("br", brotli.into_inner()), ("gzip", gzip.finish()?)])
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

fn name_of(file: &Path) -> Result<&str> {
    file.file_name().and_then(|name| name.to_str()).context("an asset's name is not UTF-8")
}
