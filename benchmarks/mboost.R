# mboost.R MATRIX FIRST COUNT
# Prints the seconds that glmboost takes for COUNT targets, each on all other genes.
suppressMessages(library(mboost))
arguments <- commandArgs(trailingOnly = TRUE)
x <- scale(t(as.matrix(read.delim(arguments[1], row.names = 1))))
control <- boost_control(mstop = 100, nu = 0.1)
fit <- function(i) coef(glmboost(x[, -i], x[, i], center = FALSE, control = control))
invisible(fit(1))  # R compiles on first use
targets <- seq(as.integer(arguments[2]), length.out = as.integer(arguments[3]))
cat(system.time(for (i in targets) fit(i))[["elapsed"]])
