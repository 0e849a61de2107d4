package com.example.billing;

import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.*;

@RestController
public class InvoiceSearchController {
    private final JdbcTemplate jdbc;

    public InvoiceSearchController(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @GetMapping("/invoices")
    public List<Long> search(@RequestParam String reference, @RequestParam(defaultValue = "false") boolean open) {
        StringBuilder sql = new StringBuilder("SELECT id FROM invoice WHERE ");
        sql.append("reference = ?");
        if (open) {
            sql.append(" AND paid_at IS NULL");
        }
        return jdbc.queryForList(sql.toString(), Long.class, reference);
    }
}
