<#-- Expressions as PostgreSQL writes them. -->
