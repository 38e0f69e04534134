"""netsam on a matrix that holds the tumors and the normal tissue of TCGA patients."""

import pandas as pd


def test_groups_count_a_patient_once(binet, frames):
    patients = [f"TCGA-AA-{i:04}" for i in range(24)]
    tumors = frames[0].head(30).set_axis(patients, axis=1)
    normals = frames[1].head(30).set_axis(patients, axis=1)
    parts = [
        normals.add_suffix("-11A"),
        normals.iloc[:, :3].add_suffix("-01B"),
        tumors.add_suffix("-01A"),
    ]
    table = pd.DataFrame({"er": [0, 1] * 12}, patients)
    clean, mixed, clinical = binet.save([tumors, pd.concat(parts, axis=1), table])

    def netsam(matrix, case):
        return binet.output(
            "netsam",
            "--expression",
            matrix,
            "--clinical",
            clinical,
            "--case",
            case,
            "--top-genes",
            25,
        )

    assert (
        netsam(mixed, "er=1").content()["genes.tsv"] == netsam(clean, "er=1").content()["genes.tsv"]
    )
    log = netsam(mixed, "tcga_tissue=tumor").stderr
    assert "24 cases and 24 controls; labels swap within the 24 patients" in log
