"""Any spelling of a taxon, disease, body site or assay, to one identity. Nothing else parses a name."""
