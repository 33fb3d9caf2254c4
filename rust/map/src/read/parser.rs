//! The grammar of every `.map` dialect. Each face shows its own layout, so no header is needed.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::{DVec2, DVec3};

use super::scanner::Scanner;
use super::{Document, SourceBrush, SourceEntity, SourceFace, SourcePatch};
use crate::projection::Alignment;
use crate::{Problem, Texture, TextureId, limits};

/// Quake2's contents, flags and value, then Daikatana's colour. Hexen2 has one number.
const MAX_SURFACE_NUMBERS: usize = 6;

/// Each brush goes to `take_brush` as soon as it is read.
pub(crate) fn parse(text: &str, take_brush: &mut dyn FnMut(SourceBrush)) -> Result<Document, Problem> {
    let mut parser = Parser {
        scanner: Scanner::new(text),
        document: Document::default(),
        texture_by_spelling: HashMap::new(),
        texture_by_lower_case: HashMap::new(),
        take_brush,
        brushes: 0,
        patch_points: 0,
    };
    parser.file()?;
    Ok(parser.document)
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    document: Document,
    texture_by_spelling: HashMap<Cow<'a, str>, TextureId>,
    texture_by_lower_case: HashMap<String, TextureId>,
    take_brush: &'a mut dyn FnMut(SourceBrush),
    brushes: usize,
    patch_points: usize,
}

impl Parser<'_> {
    fn file(&mut self) -> Result<(), Problem> {
        match self.scanner.peek() {
            None => return Err(Problem::error(1, "the file is empty: it holds no entity")),
            Some(b'{') => {}
            Some(_) => {
                let found = Problem::quote(self.scanner.peek_word());
                let message = format!("not a TrenchBroom map: it starts with {found}, not `{{`");
                return Err(Problem::error(self.scanner.line, message));
            }
        }
        while self.scanner.peek().is_some() {
            let entity = self.entity()?;
            let count = self.document.entities.len() + 1;
            limits::check(count, limits::ENTITIES, "entities", entity.line)?;
            self.document.entities.push(entity);
        }
        Ok(())
    }

    fn entity(&mut self) -> Result<SourceEntity, Problem> {
        self.scanner.expect(b'{', "to start an entity")?;
        let mut entity = SourceEntity { line: self.scanner.line, ..SourceEntity::default() };
        while !self.scanner.accept(b'}') {
            let line = self.scanner.line;
            if self.scanner.accept(b'{') {
                self.primitive(line, &mut entity)?;
            } else if self.scanner.peek() == Some(b'"') {
                let key = self.scanner.string("to start a key")?;
                let value = self.scanner.string("to start the key's value")?;
                entity.keys.insert(key, value, line);
                let count = entity.keys.count();
                limits::check(count, limits::KEYS_PER_ENTITY, "keys in one entity", line)?;
            } else {
                let wanted = format!("a key, a brush or the `}}` of the entity on line {}", entity.line);
                return Err(self.scanner.unexpected(&wanted));
            }
        }
        Ok(entity)
    }

    fn primitive(&mut self, line: u32, entity: &mut SourceEntity) -> Result<(), Problem> {
        self.brushes += 1;
        limits::check(self.brushes, limits::BRUSHES, "brushes", line)?;
        if self.scanner.accept_keyword("patchDef2") {
            entity.patches.push(self.patch(line)?);
            return self.scanner.expect(b'}', "to end the patch");
        }
        for radiant_only in ["brushDef3", "brushDef", "patchDef3"] {
            if self.scanner.accept_keyword(radiant_only) {
                let message = format!("skipped a `{radiant_only}`, which only Radiant reads");
                self.document.warnings.push(Problem::warning(line, message));
                return self.skip_primitive();
            }
        }
        let brush = self.brush(line)?;
        (self.take_brush)(brush);
        entity.brushes += 1;
        Ok(())
    }

    fn skip_primitive(&mut self) -> Result<(), Problem> {
        self.scanner.expect(b'{', "to start the definition")?;
        while !self.scanner.accept(b'}') {
            if self.scanner.word().is_empty() {
                return Err(self.scanner.unexpected("`}` to end the definition"));
            }
        }
        self.scanner.expect(b'}', "to end the brush")
    }

    fn brush(&mut self, line: u32) -> Result<SourceBrush, Problem> {
        let mut faces = Vec::with_capacity(6);
        while !self.scanner.accept(b'}') {
            if self.scanner.peek() != Some(b'(') {
                let wanted = format!("a face or the `}}` of the brush on line {line}");
                return Err(self.scanner.unexpected(&wanted));
            }
            faces.push(self.face()?);
            limits::check(faces.len(), limits::FACES_PER_BRUSH, "faces in one brush", line)?;
        }
        Ok(SourceBrush { line, faces })
    }

    fn face(&mut self) -> Result<SourceFace, Problem> {
        let line = self.scanner.line;
        let mut points = [DVec3::ZERO; 3];
        for point in &mut points {
            *point = DVec3::from_array(self.enclosed(*b"()", "a face's point")?);
        }
        let texture = self.texture()?;
        let (axes, offset) = if self.scanner.peek() == Some(b'[') {
            let u: [f64; 4] = self.enclosed(*b"[]", "the texture's U axis")?;
            let v: [f64; 4] = self.enclosed(*b"[]", "the texture's V axis")?;
            (Some([DVec3::from_slice(&u), DVec3::from_slice(&v)]), DVec2::new(u[3], v[3]))
        } else {
            (None, DVec2::from_array(self.numbers("the texture's offset")?))
        };
        let rotation = self.scanner.number("the texture's rotation")?;
        let scale = DVec2::from_array(self.numbers("the texture's scale")?);
        for _ in 0..MAX_SURFACE_NUMBERS {
            if !matches!(self.scanner.peek(), Some(b'0'..=b'9' | b'-' | b'+' | b'.')) {
                break;
            }
            self.scanner.number("the face's surface flags")?;
        }
        Ok(SourceFace { line, points, texture, alignment: Alignment { axes, offset, rotation, scale } })
    }

    fn patch(&mut self, line: u32) -> Result<SourcePatch, Problem> {
        self.scanner.expect(b'{', "to start the patch")?;
        let texture = self.texture()?;
        let [rows, columns, _, _, _] = self.enclosed(*b"()", "the patch's size")?;
        let [rows, columns] = [rows as usize, columns as usize];
        let side = rows.max(columns);
        limits::check(side, limits::PATCH_SIDE, "control points along a patch", line)?;
        self.patch_points += rows * columns;
        limits::check(self.patch_points, limits::PATCH_POINTS, "patch control points", line)?;

        let mut points = Vec::with_capacity(rows * columns);
        self.scanner.expect(b'(', "to start the patch's rows")?;
        for _ in 0..rows {
            self.scanner.expect(b'(', "to start a row of the patch")?;
            for _ in 0..columns {
                let [x, y, z, u, v] = self.enclosed(*b"()", "a control point")?;
                points.push((DVec3::new(x, y, z), DVec2::new(u, v)));
            }
            self.scanner.expect(b')', "to end a row of the patch")?;
        }
        self.scanner.expect(b')', "to end the patch's rows")?;
        self.scanner.expect(b'}', "to end the patch")?;
        Ok(SourcePatch { line, texture, rows, columns, points })
    }

    fn numbers<const N: usize>(&mut self, purpose: &str) -> Result<[f64; N], Problem> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.scanner.number(purpose)?;
        }
        Ok(numbers)
    }

    fn enclosed<const N: usize>(&mut self, [open, close]: [u8; 2], purpose: &str) -> Result<[f64; N], Problem> {
        if !self.scanner.accept(open) {
            return Err(self.scanner.unexpected(&format!("`{}` before {purpose}", char::from(open))));
        }
        let numbers = self.numbers(purpose)?;
        if !self.scanner.accept(close) {
            return Err(self.scanner.unexpected(&format!("`{}` after {purpose}", char::from(close))));
        }
        Ok(numbers)
    }

    fn texture(&mut self) -> Result<TextureId, Problem> {
        let name = self.scanner.texture_name()?;
        if let Some(&id) = self.texture_by_spelling.get(&name) {
            return Ok(id);
        }
        let (textures, line) = (&mut self.document.textures, self.scanner.line);
        let id = *self.texture_by_lower_case.entry(name.to_lowercase()).or_insert_with(|| {
            textures.push(Texture { name: name.to_string(), line, tool: None });
            textures.len() - 1
        });
        limits::check(textures.len(), limits::TEXTURES, "texture names", line)?;
        self.texture_by_spelling.insert(name, id);
        Ok(id)
    }
}
