# Two bare fits with R's fastest packages: Rscript baseline.R DATA.csv, with the outcome in `y`.
table <- data.table::fread(commandArgs(TRUE)[1], stringsAsFactors = TRUE, nThread = 2)
model <- as.formula(paste("y ~", paste(head(names(table), -1), collapse = "+")))
fixest::feols(model, table, vcov = "hetero", nthreads = 2)
fixest::feglm(model, table, "logit", nthreads = 2)
