package com.example.reports;

import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.springframework.context.annotation.*;
import org.springframework.core.env.Environment;

@Configuration
public class ReportingConfig {
    @Bean
    public DataSource reporting(Environment env) {
        BasicDataSource pool = new BasicDataSource();
        pool.setUrl("jdbc:postgresql://reports.example.com/finance?sslmode=verify-full");
        pool.setUsername(env.getRequiredProperty("reporting.user"));
        pool.setPassword(env.getRequiredProperty("reporting.password"));
        pool.setMaxTotal(8);
        return pool;
    }
}
