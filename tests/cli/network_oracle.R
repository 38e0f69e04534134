# network_oracle.R MATRIX CASES WHAT [LAMBDA]
# Prints R's results as TSV. The first CASES columns of the matrix are the cases.
arguments <- commandArgs(trailingOnly = TRUE)
x <- t(as.matrix(read.delim(arguments[1], row.names = 1)))
case <- seq_len(nrow(x)) <= as.integer(arguments[2])
genes <- colnames(x)

t_tests <- function() {
  tests <- lapply(genes, function(gene) t.test(x[case, gene], x[!case, gene], var.equal = TRUE))
  data.frame(
    gene = genes,
    log2_fold_change = sapply(tests, function(test) -diff(test$estimate)),
    t_p = sapply(tests, function(test) test$p.value)
  )
}

correlations <- function() {
  pairs <- combn(genes, 2)
  p <- apply(pairs, 2, function(pair) cor.test(x[, pair[1]], x[, pair[2]])$p.value)
  data.frame(gene_a = pairs[1, ], gene_b = pairs[2, ], p = p)
}

lasso <- function() {
  z <- scale(x) * sqrt(nrow(x) / (nrow(x) - 1))
  do.call(rbind, lapply(seq_along(genes), function(i) {
    fit <- glmnet::glmnet(z[, -i], z[, i], lambda = as.numeric(arguments[4]), thresh = 1e-16)
    data.frame(target = genes[i], source = genes[-i], beta = as.numeric(fit$beta))
  }))
}

# Each gene's penalty and standardised coefficient where it enters the path.
logistic <- function() {
  path <- function(...) glmnet::glmnet(x, case, "binomial", thresh = 1e-14, ...)
  fit <- path(lambda = path(nlambda = 3)$lambda[1] * 0.01^(1:99 / 99))
  beta <- abs(as.matrix(fit$beta)) * apply(x, 2, sd)
  entry <- apply(beta > 0, 1, function(row) which(row)[1])
  found <- data.frame(gene = genes, value = fit$lambda[entry], size = beta[cbind(seq_along(genes), entry)])
  found[order(-found$value, -found$size), ]
}

write.table(get(arguments[3])(), sep = "\t", row.names = FALSE)
