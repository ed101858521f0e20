//! The data folder, whose files are for their owner alone.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

pub const DATABASE: &str = "policy-canvas.db";
pub const KEY: &str = "signing-key.pem";

/// A folder that has other things in it is not ours to lock.
pub fn make_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    if fs::read_dir(folder)?.next().is_none() { keep_to_owner(folder) } else { Ok(()) }
}

/// The full path of the folder's database. Both are made if need be.
pub fn database_in(folder: &Path) -> io::Result<PathBuf> {
    make_folder(folder)?;
    let file = folder.canonicalize()?.join(DATABASE);
    if !file.exists() {
        // SQLite gives its side files the main file's mode.
        File::options().append(true).create(true).open(&file)?;
        keep_to_owner(&file)?;
    }
    Ok(file)
}

/// An empty file, to be filled and then [`put`] at `path`.
pub fn beside(path: &Path) -> io::Result<TempPath> {
    NamedTempFile::new_in(folder_of(path)?).map(NamedTempFile::into_temp_path)
}

/// The file appears complete and on disk, or not at all. It never takes the place of another.
pub fn put(file: TempPath, path: &Path) -> io::Result<()> {
    File::options().append(true).open(&file)?.sync_all()?;
    file.persist_noclobber(path)?;
    // This makes the name last through a power cut too. Windows has no need of that, and no way to.
    if cfg!(unix) { File::open(folder_of(path)?)?.sync_all() } else { Ok(()) }
}

fn folder_of(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(path).map(|path| path.with_file_name(""))
}

fn keep_to_owner(path: &Path) -> io::Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt as _;
        fs::Permissions::from_mode(permissions.mode() & 0o700)
    };
    fs::set_permissions(path, permissions)
}
