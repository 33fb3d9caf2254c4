//! Batching, hidden faces and collision.

use freerun_map::Level;
use freerun_map::mesh::{Look, Surface};
use glam::{DVec2, DVec3, Vec3};

use crate::text::*;

/// Each texture is a material of its own, and only `glass` is not opaque.
fn surfaces(level: &Level) -> Vec<Surface> {
    let look = |(material, texture): (usize, &freerun_map::Texture)| Look {
        is_custom: false,
        material,
        size: DVec2::new(64.0, 128.0),
        opaque: texture.name != "glass",
    };
    let looks: Vec<_> = level.textures.iter().enumerate().map(look).collect();
    let chunks = level.entities.iter().flat_map(|entity| level.chunks(entity, &looks, 32.0));
    chunks.flat_map(|chunk| chunk.surfaces.into_values()).collect()
}

fn quads(text: &str) -> usize {
    surfaces(&read(text)).iter().map(|surface| surface.indices.len() / 6).sum()
}

#[test]
fn faces_are_dropped_only_when_wholly_hidden() {
    let top = |min, max, texture| block(min, max, texture);
    for (case, above, wanted) in [
        ("touching", top([0, 0, 64], [64, 64, 128], "wall"), 10),
        ("a gap", top([0, 0, 65], [64, 64, 128], "wall"), 12),
        ("smaller", top([8, 8, 64], [56, 56, 128], "wall"), 11),
        ("offset", top([8, 0, 64], [72, 64, 128], "wall"), 12),
        ("two halves", top([0, 0, 64], [32, 64, 128], "wall") + &top([32, 0, 64], [64, 64, 128], "wall"), 13),
        ("halves with a slit", top([0, 0, 64], [40, 64, 128], "wall") + &top([41, 0, 64], [64, 64, 128], "wall"), 16),
        ("buried", top([8, 8, 8], [16, 16, 16], "wall"), 6),
        ("the same twice", top([0; 3], [64; 3], "wall"), 12),
        ("glass", top([0, 0, 64], [64, 64, 128], "glass"), 11),
        ("a fence", top([0, 0, 64], [64, 64, 128], "{fence"), 11),
        ("water, which has two sides", top([0, 0, 64], [64, 64, 128], "*water"), 18),
        ("clip", top([0, 0, 64], [64, 64, 128], "CLIP"), 6),
        ("a name that only starts like a tool", top([0, 0, 65], [64, 64, 128], "clipboard"), 12),
    ] {
        assert_eq!(quads(&world(&(cube(PLAIN) + &above))), wanted, "{case}");
    }
}

#[test]
fn another_entity_hides_nothing_since_it_may_move() {
    assert_eq!(
        quads(&(world(&cube(PLAIN)) + &entity("func_door", &[], &block([0, 0, 64], [64, 64, 128], "wall")))),
        12
    );
}

#[test]
fn surfaces_are_one_for_each_material_and_cell() {
    let near = block([0; 3], [8; 3], "a") + &block([16; 3], [24; 3], "a") + &block([32; 3], [40; 3], "b");
    assert_eq!(surfaces(&read(world(&near))).len(), 2);
    assert_eq!(surfaces(&read(world(&(near + &block([2048; 3], [2056; 3], "a"))))).len(), 3);
}

#[test]
fn triangles_are_clockwise_and_tangents_follow_the_texture() {
    let skewed = "w [ 1 0.5 0.25 0 ] [ 0.3 -1 0.6 0 ] 0 -2 1";
    for text in [cube(PLAIN), cube("w 3 4 30 -1 2"), cube(skewed), PATCH.into()] {
        let surface = surfaces(&read(world(&text))).remove(0);
        for triangle in surface.indices.chunks(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| triangle[corner] as usize);
            let (p, q) = (surface.positions[b] - surface.positions[a], surface.positions[c] - surface.positions[a]);
            let (s, t) = (surface.uvs[b] - surface.uvs[a], surface.uvs[c] - surface.uvs[a]);
            let (along_u, along_v) = ((p * t.y - q * s.y) / s.perp_dot(t), (q * s.x - p * t.x) / s.perp_dot(t));
            let (normal, tangent) = (surface.normals[a], Vec3::from_slice(&surface.tangents[a * 4..]));
            assert!(q.cross(p).normalize().dot(normal) > 0.96);
            assert!(tangent.dot(along_u.normalize()) > 0.96);
            assert!((normal.cross(tangent) * surface.tangents[a * 4 + 3]).dot(along_v) < 0.0);
        }
    }
}

#[test]
fn far_from_the_origin_vertices_and_pixels_stay_exact() {
    let far = 100_000_001;
    let surface = surfaces(&read(world(&block([far; 3], [far + 1; 3], "wall")))).remove(0);
    assert_eq!(surface.positions[0].distance(surface.positions[1]), 1.0 / 32.0);
    assert_eq!(((surface.uvs[2] - surface.uvs[0]).abs() * glam::vec2(64.0, 128.0)).to_array(), [1.0, 1.0]);
}

#[test]
fn skip_is_in_hulls_but_not_in_triangle_meshes_and_clip_is_in_both() {
    let level = read(world(&cube("clip 0 0 0 1 1").replacen("clip", "skip", 1)));
    assert_eq!(level.collision(&level.entities[0], false, 32.0)[0].hulls[0].faces.len(), 6);
    assert_eq!(level.collision(&level.entities[0], true, 32.0)[0].triangles.len(), 5 * 6);
    assert!(level.drawn_textures().is_empty());
}

#[test]
fn phong_smooths_across_brushes_but_not_over_sharp_edges() {
    // A ridge whose two halves are brushes, each sloping by 30°.
    let half = |side: f64| {
        let mut planes = box_planes([side.min(0.0) * 64.0, 0.0, 0.0], [side.max(0.0) * 64.0, 64.0, 128.0]);
        planes.push(plane(DVec3::Z * 64.0, DVec3::new(side, 0.0, 3_f64.sqrt())));
        brush(&planes, PLAIN)
    };
    let upright_normals = |keys: &[(&str, &str)]| {
        let surface = surfaces(&read(entity("func_detail", keys, &(half(1.0) + &half(-1.0))))).remove(0);
        for (normal, tangent) in surface.normals.iter().zip(surface.tangents.chunks(4)) {
            assert!(normal.dot(Vec3::from_slice(tangent)).abs() < 1e-5);
        }
        surface.normals.iter().filter(|normal| normal.abs_diff_eq(Vec3::Y, 1e-4)).count()
    };
    assert_eq!(upright_normals(&[]), 0);
    assert_eq!(upright_normals(&[("_phong", "1")]), 4);
    assert_eq!(upright_normals(&[("_phong", "1"), ("_phong_angle", "59")]), 0);
}
