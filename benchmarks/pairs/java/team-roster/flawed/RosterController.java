package com.example.hr;

import java.util.List;
import org.springframework.ldap.core.LdapTemplate;
import org.springframework.web.bind.annotation.*;

@RestController
public class RosterController {
    private final Roster roster;

    public RosterController(LdapTemplate ldap) {
        this.roster = new Roster(ldap);
    }

    @GetMapping("/teams/{team}")
    public List<String> members(@PathVariable String team) {
        return roster.members(team);
    }
}
