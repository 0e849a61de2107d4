#include <ldap.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int count_staff(LDAP *ld, const char *uid)
{
    char filter[192];
    LDAPMessage *res = NULL;

    snprintf(filter, sizeof filter, "(&(uid=%.64s)(employeeType=public))", uid);
    int rc = ldap_search_ext_s(ld, "ou=people,dc=example,dc=com", LDAP_SCOPE_ONELEVEL,
                               filter, NULL, 0, NULL, NULL, NULL, 20, &res);
    int count = rc == LDAP_SUCCESS ? ldap_count_entries(ld, res) : 0;
    ldap_msgfree(res);
    return count;
}

int directory_page(LDAP *ld)
{
    const char *query = getenv("QUERY_STRING");

    if (query == NULL || strncmp(query, "uid=", 4) != 0)
        return -1;
    const char *uid = query + 4;
    printf("Content-Type: text/plain\r\n\r\n%d\n", count_staff(ld, uid));
    return 0;
}
