//! `load_dll DLL FUNCTION` loads a DLL as Godot would, finds the function and unloads it. For the ship suite.

use std::ffi::{CString, c_char, c_void};
use std::io::Error;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn LoadLibraryA(name: *const c_char) -> *mut c_void;
    fn GetProcAddress(module: *mut c_void, name: *const c_char) -> *mut c_void;
    fn FreeLibrary(module: *mut c_void) -> i32;
}

fn main() {
    let names: Vec<CString> = std::env::args().skip(1).map(|name| CString::new(name).unwrap()).collect();
    let [dll, function] = &names[..] else { panic!("usage: load_dll DLL FUNCTION") };
    // SAFETY: both names end in a zero, and the handle is used only while the DLL is loaded.
    unsafe {
        let module = LoadLibraryA(dll.as_ptr());
        assert!(!module.is_null(), "can't load {dll:?}: {}", Error::last_os_error());
        assert!(!GetProcAddress(module, function.as_ptr()).is_null(), "{dll:?} has no {function:?}");
        assert!(FreeLibrary(module) != 0, "can't unload {dll:?}: {}", Error::last_os_error());
    }
    println!("found {}", function.to_string_lossy());
}
