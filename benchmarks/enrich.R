# Enrichment as an R user would write it: a sparse overlap product, and vectorised phyper.
# Arguments: binets.tsv, the library, the tumor's and the stroma's genes, and the table to write.
suppressMessages(library(Matrix))
arguments <- commandArgs(trailingOnly = TRUE)
now <- function() proc.time()[["elapsed"]]

incidence <- function(lists, genes) {
  columns <- match(unlist(lists), genes)
  known <- !is.na(columns)
  rows <- rep(seq_along(lists), lengths(lists))
  1 * sparseMatrix(rows[known], columns[known], dims = c(length(lists), length(genes)))
}

start <- now()
binets <- read.delim(arguments[1])
binets <- binets[binets$distinct_genes >= 10, ]
fields <- strsplit(readLines(arguments[2]), "\t", fixed = TRUE)
terms <- lapply(fields, `[`, -(1:2))
names <- vapply(fields, `[`, "", 1)

testing <- 0
found <- list()
for (side in 1:2) {
  universe <- intersect(readLines(arguments[2 + side]), unlist(terms))
  queries <- incidence(strsplit(binets[[c("tumor", "stroma")[side]]], ","), universe)
  members <- incidence(terms, universe)
  tested <- which(rowSums(members) >= 5 & rowSums(members) <= 2000)
  members <- members[tested, ]

  before <- now()
  hits <- summary(tcrossprod(queries, members))
  size <- rowSums(members)[hits$j]
  hits$p <- phyper(hits$x - 1, size, length(universe) - size, rowSums(queries)[hits$i],
                   lower.tail = FALSE)
  testing <- testing + now() - before

  hits$q <- ave(hits$p, hits$i, FUN = function(p) p.adjust(p, "BH", length(tested)))
  hits <- hits[hits$q <= 0.05, ]
  found[[side]] <- data.frame(set = binets$binet[hits$i], side, term = names[tested[hits$j]],
                              overlap = hits$x, p = hits$p, q = hits$q)
}
write.table(do.call(rbind, found), arguments[5], sep = "\t", row.names = FALSE)
cat(testing, now() - start, "\n")
