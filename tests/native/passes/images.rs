use crate::support::*;

fn load(op: &str, indices: &str) -> String {
    shader(
        "",
        &format!(
            "32 %0 = undefined\n32x4 %1 = undefined\n32 %2 = undefined\n32x4 %3 = @{op} (%0, %1, %2, %0) ({indices})"
        ),
    )
}

#[test]
fn every_coordinate_of_every_dimension_is_compared() {
    for (dimension, is_array, size, comparisons) in [
        ("Buf", false, "32", 1),
        ("1D", true, "32x2", 2),
        ("Rect", false, "32x2", 2),
        ("2D-MSAA", true, "32x3", 3),
    ] {
        let text = lower(
            "lower_robust_image_access",
            &load("image_load", &format!("image_dim={dimension}, image_array={is_array}")),
        )
        .text;
        assert_has(&text, &[&format!("\n{size} %5 = @image_size")]);
        assert_eq!(text.matches("= uge").count(), comparisons, "{dimension}");
    }
}

#[test]
fn each_family_asks_in_its_own_way_and_check_sample_adds_the_sample() {
    for family in ["image", "image_deref", "bindless_image"] {
        let lowered = |dimension| {
            lower(
                "lower_robust_image_access(check_sample)",
                &load(&format!("{family}_load"), dimension),
            )
            .text
        };
        assert_has(
            &lowered("image_dim=2D-MSAA"),
            &[
                &format!("@{family}_size (%0,"),
                &format!("%9 = @{family}_samples (%0)"),
                "uge %2, %9",
                "ior",
            ],
        );
        assert!(!lowered("image_dim=2D").contains("samples"));
    }
}

#[test]
fn an_old_dump_gives_the_dimension_in_the_type() {
    let old = "vec1 32 ssa_0 = deref_var &i (uniform uimage2DArray)\nvec4 32 ssa_3 = intrinsic image_deref_load (ssa_0, ssa_1, ssa_2) () ()";
    assert_eq!(lower("lower_robust_image_access", old).text.matches("= uge").count(), 3);
}

#[test]
fn a_loop_phi_follows_its_split_block_and_replaced_value() {
    let code = "32x4 %0 = undefined\n32 %1 = undefined\nloop {\n32x4 %2 = phi b0: %0, b1: %3\n32x4 %3 = @image_load (%1, %2, %1, %1) (image_dim=1D)\n}";
    assert_has(
        &lower("lower_robust_image_access", &shader("", code)).text,
        &["%2 = phi b0: %0, b4: %8", "%8 = phi b2: %7"],
    );
}

#[test]
fn what_cannot_be_guarded_stays() {
    for (op, indices, reason) in [
        ("image_load", "image_dim=Subpass", "no size"),
        ("image_load", "access=none", "dimension"),
        ("image_sparse_load", "image_dim=2D", "residency"),
    ] {
        let result = lower("lower_robust_image_access", &load(op, indices));
        assert_has(&result.warnings, &[reason]);
        assert!(!result.text.contains("if %"));
    }
}
