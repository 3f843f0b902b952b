# Reads and writes through DBI and RPostgreSQL, which finds the server in the PG* variables.
library(DBI)
connection <- dbConnect(RPostgreSQL::PostgreSQL(), dbname = "ringsql")

flights <- dbGetQuery(connection, "SELECT * FROM air.flights WHERE origin = $1", list("SFO"))
writeLines(paste(nrow(flights), sum(flights$delay), class(flights$departed)[1]))

dbWriteTable(connection, "delays", flights[c("id", "delay")], row.names = FALSE) |> invisible()
writeLines(paste(dbExistsTable(connection, "delays"), "delays" %in% dbListTables(connection)))
writeLines(paste(sum(dbReadTable(connection, "delays")$delay)))
writeLines(paste(dbRemoveTable(connection, "delays")))
