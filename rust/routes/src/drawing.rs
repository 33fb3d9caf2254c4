//! Turns a crowd into the instances of two `MultiMesh`es, near and far, leaving out what is not in view.

use glam::{Mat4, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::motion::{Motion, wrap};

/// Three rows of a transform, then the custom data.
pub type Instance = [f32; 16];

/// What a camera sees, and how enemies are shown at which distance.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The four sides of the frustum, facing in: their normals' X, Y and Z, and their offsets.
    sides: [Vec4; 4],
    eye: Vec3,
    /// Beyond this, enemies go in the far batch.
    pub far_distance: f32,
    /// How far outside the frustum the feet may be, for the near batch and the far one.
    pub margins: [f32; 2],
}

impl View {
    /// Leaves nobody out.
    pub fn all_round(eye: Vec3) -> Self {
        Self { sides: [Vec4::ZERO; 4], eye, far_distance: f32::INFINITY, margins: [0.0; 2] }
    }

    /// The frustum of a camera with this transform and projection, with each side turned out by `slack` radians. A
    /// headset's frustum is the union of those of its `projections`.
    pub fn frustum(camera: Mat4, projections: &[Mat4], slack: f32) -> Self {
        let side = |axis: usize, sign: f32| {
            let planes = projections.iter().map(|projection| projection.row(3) + projection.row(axis) * sign);
            // The widest leans furthest towards the way that the camera looks.
            let plane = planes.map(|plane| plane / plane.xyz().length()).min_by(|a, b| a.z.total_cmp(&b.z))?;
            let lean = (-plane.z).asin();
            let lean = if plane.z == 0.0 { 0.0 } else { (lean + slack).min(std::f32::consts::FRAC_PI_2) };
            let inwards = plane.xyz().with_z(0.0).normalize() * lean.cos() - Vec3::Z * lean.sin();
            let normal = camera.transform_vector3(inwards).normalize();
            Some(normal.extend(plane.w - normal.dot(camera.w_axis.xyz()))).filter(|plane| plane.is_finite())
        };
        let planes =
            [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)].map(|(axis, sign)| side(axis, sign).unwrap_or_default());
        let sides = [0, 1, 2, 3].map(|part| Vec4::from(planes.map(|plane| plane[part])));
        Self { sides, ..Self::all_round(camera.w_axis.xyz()) }
    }

    /// The batch that an enemy goes in, if any.
    #[inline(always)]
    fn sort(&self, feet: Vec4) -> Option<usize> {
        let [x, y, z, offset] = self.sides;
        let inside = x * feet.xxxx() + y * feet.yyyy() + z * feet.zzzz() + offset;
        let away = Vec3A::from_vec4(feet).distance_squared(self.eye.into());
        let batch = usize::from(away > self.far_distance * self.far_distance);
        inside.cmpge(Vec4::splat(-self.margins[batch])).all().then_some(batch)
    }
}

/// One `MultiMesh`'s buffer as it is filled.
pub struct Batch<'a> {
    instances: &'a mut [Instance],
    /// How many belong in it, which may be more than there was room for.
    pub count: usize,
    /// The corners of a box round their feet.
    pub bounds: [Vec3A; 2],
}

impl<'a> Batch<'a> {
    pub fn new(instances: &'a mut [Instance]) -> Self {
        Self { instances, count: 0, bounds: [Vec3A::INFINITY, Vec3A::NEG_INFINITY] }
    }

    /// `model` is the rows of the mesh's own transform.
    #[inline(always)]
    fn add(&mut self, motion: &Motion, seconds: f32, feet: Vec4, [top, middle, bottom]: [Vec4; 3]) {
        if let Some(instance) = self.instances.get_mut(self.count) {
            let back = -motion.facing(seconds);
            let rows = [
                top * back.y + bottom * back.x + Vec4::W * feet.xxxx(),
                middle + Vec4::W * feet.yyyy(),
                bottom * back.y - top * back.x + Vec4::W * feet.zzzz(),
                motion.custom + Vec4::X * wrap(feet.w),
            ];
            instance.as_chunks_mut().0.iter_mut().zip(rows).for_each(|(out, row)| *out = row.to_array());
        }
        self.count += 1;
        self.bounds = [self.bounds[0].min(Vec3A::from_vec4(feet)), self.bounds[1].max(Vec3A::from_vec4(feet))];
    }
}

/// `motions` come with the seconds since each was set.
pub(crate) fn draw<'a, 'b>(
    motions: impl Iterator<Item = (&'b Motion, f32)>,
    model: [Vec4; 3],
    view: &View,
    [mut near, mut far]: [Batch<'a>; 2],
) -> [Batch<'a>; 2] {
    for (motion, seconds) in motions {
        let feet = motion.at(seconds);
        match view.sort(feet) {
            Some(0) => near.add(motion, seconds, feet, model),
            Some(_) => far.add(motion, seconds, feet, model),
            None => {}
        }
    }
    [near, far]
}
