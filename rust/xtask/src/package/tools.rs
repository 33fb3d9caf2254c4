//! Finds the compilers for other platforms. Each error says how to get what is missing.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::workspace;

/// The Quest preset's `min_sdk`.
const ANDROID_API: u32 = 29;
const NDK_REMEDY: &str = "Install the NDK with Android Studio's SDK Manager, and set ANDROID_NDK_HOME to its folder";

/// Keeps both errors, so that one run tells of all that is missing.
pub fn both<A, B>(first: Result<A>, second: Result<B>) -> Result<(A, B)> {
    match (first, second) {
        (Err(first), Err(second)) => bail!("{first:#}. Also, {second:#}"),
        (first, second) => Ok((first?, second?)),
    }
}

pub fn rust_targets(targets: &[&str]) -> Result<()> {
    let mut missing = Vec::new();
    for &target in targets {
        let folder = workspace::output(rustc().args(["--print", "target-libdir", "--target", target]))?;
        if !Path::new(&folder).is_dir() {
            missing.push(target);
        }
    }
    ensure!(missing.is_empty(), "Rust lacks the target. Run `rustup target add {}`", missing.join(" "));
    Ok(())
}

/// The compiler that cargo would use.
pub fn rustc() -> Command {
    Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
}

pub fn zigbuild() -> Result<()> {
    // It has several ways to find Zig, so only it can tell whether there is one.
    workspace::output(Command::new("cargo-zigbuild").args(["zig", "cc", "--", "--version"])).map(drop).ok().context(
        "cargo-zigbuild or Zig is missing. Run `pip install cargo-zigbuild ziglang` in an active virtual environment",
    )
}

pub fn mingw() -> Result<()> {
    which::which("x86_64-w64-mingw32-gcc").map(drop).ok().context(
        "x86_64-w64-mingw32-gcc is not on PATH. Install MinGW-w64 (Debian: gcc-mingw-w64-x86-64; Homebrew: mingw-w64)",
    )
}

pub fn xcode() -> Result<()> {
    workspace::output(Command::new("xcrun").args(["--find", "lipo"]))
        .map(drop)
        .context("Xcode's tools are missing. Run `xcode-select --install`")
}

/// Android's Native Development Kit.
#[derive(Debug)]
pub struct Ndk {
    compiler: PathBuf,
}

impl Ndk {
    /// The one that a `variable` names, or else the newest in the Android SDK.
    pub fn find(variable: impl Fn(&str) -> Option<PathBuf>) -> Result<Self> {
        let first = |names: &[&str]| names.iter().find_map(|name| variable(name));
        let in_sdk =
            || folders(&first(&["ANDROID_HOME", "ANDROID_SDK_ROOT"])?.join("ndk")).max_by_key(|at| version(at));
        let root = first(&["ANDROID_NDK_HOME", "ANDROID_NDK_ROOT", "ANDROID_NDK"]).or_else(in_sdk);
        let root = root.with_context(|| format!("there is no Android NDK. {NDK_REMEDY}"))?;

        let name = format!("aarch64-linux-android{ANDROID_API}-clang{}", if cfg!(windows) { ".cmd" } else { "" });
        let hosts = folders(&root.join("toolchains/llvm/prebuilt"));
        let compiler = hosts.map(|host| host.join("bin").join(&name)).find(|compiler| compiler.is_file());
        Ok(Self { compiler: compiler.with_context(|| format!("{} holds no {name}. {NDK_REMEDY}", root.display()))? })
    }

    /// The variables that make cargo, and the crates with C in them, use it.
    pub fn environment(self) -> Vec<(&'static str, PathBuf)> {
        vec![
            ("AR_aarch64_linux_android", self.compiler.with_file_name(format!("llvm-ar{EXE_SUFFIX}"))),
            ("CC_aarch64_linux_android", self.compiler.clone()),
            ("CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER", self.compiler),
        ]
    }
}

fn folders(parent: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(parent).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The numbers of a folder named like `27.3.13750724`.
fn version(folder: &Path) -> Vec<u64> {
    folder.file_name().unwrap_or_default().to_string_lossy().split('.').map_while(|part| part.parse().ok()).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use anyhow::anyhow;

    use super::*;

    fn install_ndk(root: &Path) -> PathBuf {
        let compiler = root.join("toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android29-clang");
        fs::create_dir_all(compiler.with_file_name("")).unwrap();
        fs::write(&compiler, "").unwrap();
        compiler
    }

    fn find(variables: &[(&str, &Path)]) -> Result<Ndk> {
        Ndk::find(|wanted| variables.iter().find(|(name, _)| *name == wanted).map(|(_, path)| path.to_path_buf()))
    }

    #[test]
    fn a_named_ndk_comes_before_the_newest_in_the_sdk() {
        let sdk = tempfile::tempdir().unwrap();
        let roots = ["9.0.1", "27.10.5", "27.3.900"].map(|name| sdk.path().join("ndk").join(name));
        let [old, new, _] = roots.each_ref().map(|root| install_ndk(root));
        assert_eq!(find(&[("ANDROID_HOME", sdk.path())]).unwrap().compiler, new);
        assert_eq!(find(&[("ANDROID_HOME", sdk.path()), ("ANDROID_NDK_ROOT", &roots[0])]).unwrap().compiler, old);
    }

    #[test]
    fn a_missing_or_false_ndk_gives_the_remedy() {
        let empty = tempfile::tempdir().unwrap();
        for (variable, reason) in [("ANDROID_HOME", "there is no Android NDK"), ("ANDROID_NDK_HOME", "holds no")] {
            let error = find(&[(variable, empty.path())]).unwrap_err().to_string();
            assert!(error.contains(reason) && error.contains(NDK_REMEDY), "{error}");
        }
    }

    #[test]
    fn only_the_missing_rust_targets_are_named_beside_any_other_missing_tool() {
        let host = workspace::output(rustc().args(["--print", "host-tuple"])).unwrap();
        // Nobody has this one installed: rustup does not offer it.
        let targets = rust_targets(&[&host, "x86_64-unknown-haiku"]);
        let error = both(Err::<(), _>(anyhow!("no linker")), targets).unwrap_err().to_string();
        assert!(error.contains("no linker") && error.contains("`rustup target add x86_64-unknown-haiku`"), "{error}");
    }
}
