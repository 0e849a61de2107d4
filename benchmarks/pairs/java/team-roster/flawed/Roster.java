package com.example.hr;

import java.util.List;
import org.springframework.ldap.core.AttributesMapper;
import org.springframework.ldap.core.LdapTemplate;

record Roster(LdapTemplate ldap) {
    List<String> members(String team) {
        AttributesMapper<String> name = attrs -> String.valueOf(attrs.get("cn"));
        String filter = "(departmentNumber=" + team + ")";
        return ldap.search("ou=people", filter, name);
    }
}
