# survival_oracle.R TABLE [COVARIATES]
# For each column of TABLE that starts with "high" or "risk", prints R's statistics as a TSV row.
library(survival)
arguments <- commandArgs(trailingOnly = TRUE)
patients <- read.delim(arguments[1])
outcome <- Surv(patients$time, patients$event)
control <- coxph.control(eps = 1e-11, toler.chol = 1e-13)

rows <- lapply(grep("^(high|risk)", names(patients), value = TRUE), function(name) {
  patients$score <- patients[[name]]
  patients$high <- as.numeric(patients$score > 0)
  chi2 <- survdiff(outcome ~ high, patients)$chisq
  fit <- summary(coxph(outcome ~ high, patients, control = control))
  row <- data.frame(
    chi2 = chi2,
    log10_p = pchisq(chi2, 1, lower.tail = FALSE, log.p = TRUE) / log(10),
    lr_p = fit$logtest[["pvalue"]],
    hazard_ratio = fit$conf.int[1, 1], hr_low = fit$conf.int[1, 3], hr_high = fit$conf.int[1, 4],
    concordance = concordance(outcome ~ score, patients, reverse = TRUE)$concordance
  )
  if (length(arguments) > 1) {
    model <- as.formula(paste("outcome ~ high +", arguments[2]))
    adjusted <- summary(coxph(model, patients, control = control))$coefficients
    row$adjusted_hr <- adjusted[1, 2]
    row$adjusted_p <- adjusted[1, 5]
  }
  row
})
write.table(do.call(rbind, rows), sep = "\t", row.names = FALSE)
